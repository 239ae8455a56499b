"""Boots each script in the folders beside this file, and holds it to its comments:

    # expect status N     the exit status, if not 0
    # expect line REGEX   some line of the output matches
    # expect never REGEX  none does
    # needs the Zynq      for its devices; tests/mpu/ tries the Cortex-M4's

Unless the composer is to refuse the script, some component must also print "passed".
"""

import re
from pathlib import Path

import pytest

SCRIPTS = sorted(Path(__file__).parent.glob("*/*.toml"))
REFUSED = 2


def name_of(script):
    return script.parent.name if script.stem == "system" else f"{script.parent.name}/{script.stem}"


def expectations(script):
    rules = {"status": [], "line": [], "never": [r"FAILED|Traceback \(most"]}
    for kind, value in re.findall(r"^# expect (\S+) (.*)$", script.read_text(encoding="utf-8"), re.M):
        rules[kind].append(value)
    return rules


def runs():
    """On "qemu-mps2" only those about memory: the rest of its code is the Zynq's, or that of "compact"."""
    for script in SCRIPTS:
        boards = ["qemu-zynq"]
        if "# needs the Zynq" not in script.read_text(encoding="utf-8"):
            boards += [
                "compact",
                *["qemu-mps2"] * bool(re.search("^boot|memory|fault-kinds", script.parent.name)),
            ]
        yield from (pytest.param(script, board, id=f"{name_of(script)}-{board}") for board in boards)


@pytest.mark.parametrize(("script", "board"), list(runs()))
def test_scenario(boot, board_named, script, board):
    rules = expectations(script)
    (status,) = map(int, rules["status"] or ["0"])
    if status != REFUSED:
        rules["line"].append(r"^\[[\w-]+\] passed$")

    run = boot(script, "--board", board_named(board))

    def matching(pattern):
        return [line for line in run.lines if re.search(pattern, line)]

    assert [line for pattern in rules["never"] for line in matching(pattern)] == []
    assert run.status == status
    assert [pattern for pattern in rules["line"] if not matching(pattern)] == []
