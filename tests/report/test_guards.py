"""What the report says of watchdogs and grace, held against a boot of the same system."""

import re
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parent / "guarded"


@pytest.fixture(scope="module")
def guarded(report):
    return report(SCRIPT)


def test_it_names_what_could_hang_for_good(guarded):
    assert "warning: 'lawless' has no grace, so it could hold 'client' for good" in guarded.errors
    assert "'graced' has no grace" not in guarded.errors
    assert re.findall(r"'(\w+)' has a watchdog, but never calls", guarded.errors) == ["client"]


def test_the_bound_covers_the_guards(guarded, command):
    [task] = guarded.data["deadlines"]["tasks"]
    causes = {delay["cause"] for delay in task["delays"]}
    assert {"components' watchdogs", "servers' grace", "feeding the chip's watchdog"} <= causes

    run = command("run", SCRIPT, "--out", guarded.folder, "--timeout", 120)
    assert run.stdout.count("fault in graced: hung") > 20
    assert run.stdout.count("fault in feeder: watchdog") > 20
    [worst] = map(int, re.findall(r"\[control\] worst (\d+)", run.stdout))
    assert task["wcet"] < worst <= task["bound"] <= task["deadline"]
