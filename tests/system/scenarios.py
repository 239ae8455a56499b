"""The scripts in the folders beside this file. A run is held to the script's comments:

    # expect status N     the exit status, if not 0
    # expect line REGEX   some line of the output matches
    # expect never REGEX  none does
    # needs the Zynq      for its devices; tests/mpu/ tries the Cortex-M4's

Unless the composer is to refuse the script, some component must also print "passed".
"""

import re
from pathlib import Path

SCRIPTS = sorted(Path(__file__).parent.glob("*/*.toml"))
REFUSED = 2


def name_of(script):
    return script.parent.name if script.stem == "system" else f"{script.parent.name}/{script.stem}"


def expectations(script):
    rules = {"status": [], "line": [], "never": [r"FAILED|Traceback \(most"]}
    for kind, value in re.findall(r"^# expect (\S+) (.*)$", script.read_text(encoding="utf-8"), re.M):
        rules[kind].append(value)
    return rules


def check(script, status, lines):
    rules = expectations(script)
    (expected,) = map(int, rules["status"] or ["0"])
    if expected != REFUSED:
        rules["line"].append(r"^\[[\w-]+\] passed$")

    def matching(pattern):
        return [line for line in lines if re.search(pattern, line)]

    forbidden = [line for pattern in rules["never"] for line in matching(pattern)]
    missing = [pattern for pattern in rules["line"] if not matching(pattern)]
    assert not forbidden, forbidden
    assert status == expected, f"status {status}, not {expected}"
    assert not missing, missing
