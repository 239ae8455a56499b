"""`patina monitor` between a terminal and a board, which this file plays."""

import os
import select
import signal
import termios
import tty
from pathlib import Path

import pytest


@pytest.fixture
def board():
    ours, theirs = os.openpty()
    tty.setraw(theirs)
    yield ours, os.ttyname(theirs)
    os.close(ours)
    os.close(theirs)


@pytest.fixture
def monitor(terminal, board, tmp_path):
    started = terminal("monitor", "--port", board[1], "--log", tmp_path / "log")
    started.shows("listening")
    assert not started.modes[3] & (termios.ECHO | termios.ICANON)
    return started


def test_keys_prompts_and_colours(monitor, board, tmp_path):
    cable = board[0]
    monitor.type("p\033[D\x04")
    typed = b""
    while len(typed) < 5 and select.select([cable], [], [], 60)[0]:
        typed += os.read(cable, 100)
    assert typed == b"p\033[D\x04"

    os.write(cable, b"[shell] > p\x1b[2Js\r[shell] > ")
    monitor.rests_at("[shell] > p\N{REPLACEMENT CHARACTER}[2Js", 10)
    lines = ["[app] 1.000000 error: hot", "[app] 1.000001 info: fine", "[app] error: no log line"]
    os.write(cable, b"\r\033[K" + "".join(f"{line}\r\n" for line in lines).encode() + b"[shell] > ps")
    monitor.rests_at("[shell] > ps")
    assert monitor.rows[1:-1] == lines
    assert [monitor.colour_of(line) for line in lines] == ["red", "green", "default"]

    monitor.type("\x1a")
    monitor.until(lambda: Path(f"/proc/{monitor.process.pid}/stat").read_text().split()[2] == "T")
    assert monitor.modes == monitor.first_modes
    monitor.process.send_signal(signal.SIGCONT)
    monitor.until(lambda: monitor.modes != monitor.first_modes)

    monitor.type("\x03")
    assert monitor.status() == 128 + signal.SIGINT
    assert monitor.modes == monitor.first_modes and monitor.rows[-2].startswith("[shell] > ps")
    assert (tmp_path / "log").read_text().splitlines() == lines


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT])
def test_a_signal_puts_the_terminal_back(monitor, number):
    monitor.process.send_signal(number)
    assert monitor.status() == 128 + number
    assert monitor.modes == monitor.first_modes
