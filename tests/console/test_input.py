"""Standard input, and logs on a console that has stopped."""

import array
import fcntl
import re
import subprocess
import sys
import termios
import threading
import time
from pathlib import Path

import pytest

from patina_rtos import qemu
from patina_rtos.compose import build_system
from patina_rtos.emulator_console import exit_status
from patina_rtos.screen import without_erased
from patina_rtos.script import load_system

HERE = Path(__file__).parent
BOARDS = ["qemu-zynq", "qemu-mps2-64k"]


@pytest.mark.parametrize("board", BOARDS)
def test_the_c_library_reads_a_file(tmp_path, board):
    typed = b"!Boc\x7fb\r\nwrong\x15one two \x17three\ra\0\xff\033c\n" + b"x" * 1000 + b"\n1 2\n3"
    (tmp_path / "typed").write_bytes(typed)
    run = ["run", HERE / "reader", "--board", board, "--out", tmp_path / "out", "--timeout", "60"]
    with (tmp_path / "typed").open("rb") as stdin:
        done = subprocess.run([sys.executable, "-m", "patina_rtos", *run], stdin=stdin, capture_output=True)
    lines = done.stdout.decode().splitlines()
    assert {"[app] name? Bob", "[app] one three", "[app] a???c", "[app] passed"} <= set(lines), lines
    assert done.returncode == 0 and all(line.isprintable() for line in lines)


def unread(pipe):
    count = array.array("i", [0])
    fcntl.ioctl(pipe, termios.FIONREAD, count)
    return count[0]


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("board", BOARDS)
def test_logs_and_input_go_on_while_the_uart_is_stuck(tmp_path, board):
    """QEMU's UART takes no more once the pipe behind it is full."""
    system = load_system(HERE / "jam", board)
    command = qemu.command_line(build_system(system, tmp_path).elf, system.board, realtime=True)
    with subprocess.Popen(command, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as emulator:
        killer = threading.Timer(120, emulator.kill)
        try:
            killer.start()
            room = fcntl.fcntl(emulator.stdout, fcntl.F_SETPIPE_SZ, 4096)
            until(lambda: unread(emulator.stdout) == room)
            # More than any FIFO holds, so only a program that has not got stuck can take it all.
            emulator.stdin.write(b"." * 300)
            until(lambda: unread(emulator.stdin) == 0)
            lines = []
            for line in emulator.stdout:
                lines.append(without_erased(line).decode().rstrip())
                if "dropped" in lines[-1]:
                    emulator.stdin.write(b"q")
                if exit_status(lines[-1]) is not None:
                    break
        finally:
            killer.cancel()
            emulator.kill()

    *entries, total, _ = lines
    expected, drops = 0, 0
    for entry in entries:
        found = re.fullmatch(r"\[app\] \d+\.\d{6} info: (?:\((\d+) lines? dropped\) )?line (\d+)", entry)
        assert int(found[2]) == expected + int(found[1] or 0)
        expected, drops = int(found[2]) + 1, drops + int(found[1] or 0)
    assert drops > 100 and total == "[app] done"
