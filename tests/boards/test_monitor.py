import os
import select
import subprocess
import sys
import tty
from pathlib import Path

import pytest

from patina_rtos import qemu
from patina_rtos.board import load_board
from patina_rtos.cli import main

CRASH = Path(__file__).with_name("crash")
END = b"patina: system ended with status"


class Cable:
    """A pseudo-terminal behind a fixed name, as udev gives a USB adapter."""

    def __init__(self, path):
        self.path = path
        self.plug()

    def plug(self):
        self._board, self._host = os.openpty()
        tty.setraw(self._host)
        self.path.symlink_to(os.ttyname(self._host))

    def unplug(self):
        self.path.unlink()
        os.close(self._board)
        os.close(self._host)

    def send(self, data):
        assert os.write(self._board, data) == len(data)


@pytest.fixture
def cable(tmp_path):
    cable = Cable(tmp_path / "ttyUSB1")
    yield cable
    cable.unplug()


def expect(pipe, words):
    assert select.select([pipe], [], [], 60)[0] and words in pipe.readline().decode()


@pytest.fixture
def start(cable):
    started = []

    def run(*options):
        command = [sys.executable, "-m", "patina_rtos", "monitor", "--port", cable.path, "--timeout", "60"]
        pipe = subprocess.PIPE
        started.append(subprocess.Popen([*command, *options], bufsize=0, stdout=pipe, stderr=pipe))
        expect(started[-1].stderr, "listening")
        return started[-1]

    yield run
    for monitor in started:
        monitor.kill()
        monitor.communicate()


def test_board_after_a_disconnect_and_noise(build, cable, start, tmp_path):
    out, log = build(CRASH, "zedboard"), tmp_path / "console.log"
    monitor = start(out, "--log", log)
    cable.send(b"[app] before\r\n")
    expect(monitor.stdout, "[app] before")
    cable.unplug()
    expect(monitor.stderr, "lost")
    cable.plug()
    expect(monitor.stderr, "listening")

    cable.send(b"\xff\xfe\x1b[2J\x00\xc2\x9b noise\r\n")
    board = load_board("zedboard")
    qemu.boot(
        out / "system.elf",
        board,
        timeout=60,
        on_line=lambda line: cable.send(b"\0\xf8%s\r\n" % line.encode()),
    )
    shown = monitor.communicate()[0].decode()
    assert monitor.returncode == 6
    assert "from with_decoy at " in shown and "client.c:8" in shown
    assert all(line.isprintable() for line in shown.split("\n"))
    assert log.read_text(encoding="utf-8") == f"[app] before\n{shown}"


def test_only_the_systems_whole_last_line_ends_it(cable, start):
    monitor = start()
    cable.send(b"[app] %s 0\r\n%s 1" % (END, END))
    expect(monitor.stdout, "[app]")
    cable.unplug()
    expect(monitor.stderr, "lost")
    cable.plug()
    expect(monitor.stderr, "listening")
    cable.send(END + b" 139\r\n")
    assert monitor.wait(60) == 139


def test_finds_the_build_from_the_script(tmp_path, cable, capsys):
    (tmp_path / "system.toml").write_text('[component.app]\nsources = ["app.c"]')
    (tmp_path / "app.c").write_text("int main(void) { return 0; }")
    arguments = [str(tmp_path), "--board", "pynq-z2"]
    monitor = ["monitor", *arguments, "--port", str(cable.path), "--timeout", "0.1"]
    assert main(monitor) == 2
    assert "build/pynq-z2: no build is here" in capsys.readouterr().err
    assert main(["build", *arguments]) == 0
    assert main(monitor) == 124


def test_port_that_cannot_be_used(tmp_path, cable, start, capsys):
    start()
    (tmp_path / "file").touch()
    problems = {"gone": "No such file", "file": "not a serial port", cable.path.name: "another program"}
    for name, words in problems.items():
        assert main(["monitor", "--port", str(tmp_path / name)]) == 2
        assert words in capsys.readouterr().err
