"""Boots each scenario. scenarios.py says what is expected of one."""

import re

import pytest

from .scenarios import SCRIPTS, check, name_of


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
    run = boot(script, "--board", board_named(board))
    check(script, run.status, run.lines)
