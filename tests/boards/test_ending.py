"""An image with `semihosting = true` ends QEMU, and merely idles where no debugger takes the request."""

import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from patina_rtos import qemu
from patina_rtos.board import load_board
from patina_rtos.compose import build_system
from patina_rtos.script import load_system

ENDINGS = Path(__file__).with_name("endings")


@pytest.fixture(
    scope="module",
    params=[
        (board, *ending) for board in ("qemu-zynq", "qemu-mps2") for ending in (("exit", 7), ("panic", 139))
    ],
    ids=lambda param: f"{param[0]}-{param[1]}",
)
def ending(request, tmp_path_factory):
    board, script, status = request.param
    image = build_system(load_system(ENDINGS / f"{script}.toml", board), tmp_path_factory.mktemp(script))
    return image, load_board(board), status


def test_the_status_reaches_a_debugger(ending):
    image, board, status = ending
    command = qemu.command_line(image.elf, board)
    assert subprocess.run(command, stdin=subprocess.DEVNULL, timeout=60).returncode == status


def test_it_idles_without_one(ending, stopped):
    image, board, status = ending
    with stopped(image, replace(board, semihosting=False)) as machine:
        machine.run_to(machine.address("kernel", "power_off_by_idling"))
        lines = machine.console().splitlines()
    assert lines[-1] == f"patina: system ended with status {status}"
    assert [line for line in lines if "fault in kernel" in line] == []
