"""Boots each scenario. scenarios.py says what is expected of one."""

import re
import zlib

import pytest

from .scenarios import SCRIPTS, check, name_of


def runs():
    """On "qemu-mps2" only those about memory: the rest of its code is the Zynq's, or that of "compact".

    `make test` boots each scenario on one of its boards, which its name picks.
    """
    for script in SCRIPTS:
        boards = ["qemu-zynq"]
        if "# needs the Zynq" not in script.read_text(encoding="utf-8"):
            boards += [
                "compact",
                *["qemu-mps2"] * bool(re.search("^boot|memory|fault-kinds", script.parent.name)),
            ]
        picked = boards[zlib.crc32(name_of(script).encode()) % len(boards)]
        for board in boards:
            marks = [pytest.mark.thorough] * (board != picked)
            yield pytest.param(script, board, id=f"{name_of(script)}-{board}", marks=marks)


@pytest.mark.parametrize(("script", "board"), list(runs()))
def test_scenario(boot, board_named, script, board):
    run = boot(script, "--board", board_named(board))
    check(script, run.status, run.lines)
