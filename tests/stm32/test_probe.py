"""`patina flash` and `patina debug` with no probe: OpenOCD itself as far as it gets, and then a stand-in."""

import os
import re
import subprocess
import sys

import pytest

from patina_rtos.board import built_in_boards, load_board
from patina_rtos.diagnostics import CompositionError
from patina_rtos.probe import Probe

BOARD = "stm32f4-discovery"
#: Its flash is the last image that it was given, and QEMU's stub answers GDB.
STAND_IN = """#!/bin/sh
case "$*" in
*"gdb_port pipe"*)
    exec timeout -s KILL 60 qemu-system-arm -M netduinoplus2 -nic none -display none -monitor none \\
        -serial null -icount shift=0 -S -gdb stdio -kernel "$0.elf" ;;
*"program "*)
    cp "$(echo "$*" | sed 's/.*program \\([^ ]*\\) verify.*/\\1/')" "$0.elf"
    echo "$*" >"$0.orders"
    printf 'patina-known\\npatina-connected\\npatina-written\\n' ;;
esac
"""


@pytest.fixture
def absent_probe(tmp_path):
    """No probe has this serial number, so a board on the developer's desk is safe."""

    def described(name):
        path = tmp_path / f"my $probe [1] {{é}}; {name}.cfg"
        path.write_text(f"source [find interface/{name}.cfg]\nadapter serial 1\n")
        return str(path)

    return described


@pytest.mark.parametrize("name", ["stlink", "cmsis-dap", "jlink"])
def test_without_a_probe_it_says_what_to_connect(absent_probe, tmp_path, name):
    with pytest.raises(
        CompositionError, match=r"found no board .*(open failed|unable to find|No J-Link).*USB"
    ):
        Probe(load_board(BOARD), absent_probe(name)).write(tmp_path / "system.elf")


@pytest.mark.parametrize(
    ("board", "probe", "words"),
    [
        (BOARD, "st-lonk", "cannot use the probe 'st-lonk'.*Can't find"),
        (BOARD, "a]; [exec true", "is neither a name nor a file"),
        ("netduinoplus2", "stlink", "exists only in an emulator"),
        ("zedboard", "stlink", "its chip has no openocd.cfg"),
    ],
)
def test_what_no_probe_can_do(tmp_path, board, probe, words):
    with pytest.raises(CompositionError, match=words):
        Probe(load_board(board), probe).write(tmp_path / "system.elf")


def test_flashing_and_debugging_through_a_stand_in(command, tmp_path, monkeypatch):
    (tmp_path / "openocd").write_text(STAND_IN)
    (tmp_path / "openocd").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    (tmp_path / "app.c").write_text("int answer = 42;\nint main(void) { return answer; }\n")
    (tmp_path / "system.toml").write_text('[component.app]\nsources = ["app.c"]')
    board = tmp_path / "mine.toml"  # QEMU 7.2 has no core-coupled RAM.
    board.write_text(
        built_in_boards()["netduinoplus2"].read_text().replace("emulated = true", 'probe = "stlink"')
    )

    assert command("flash", tmp_path, "--board", board).returncode == 0
    assert (tmp_path / "openocd.elf").read_bytes() == (tmp_path / "build/mine/system.elf").read_bytes()
    assert "verify reset;" in (tmp_path / "openocd.orders").read_text()

    sees_all = "maintenance packet Qqemu.PhyMemMode:1"  # as a probe does
    asked = (sees_all, "break main", "continue", "patina threads", "print answer", "kill")
    orders = [word for order in asked for word in ("--ex", order)]
    debug = [sys.executable, "-m", "patina_rtos", "debug", tmp_path, "--board", board, "--batch", *orders]
    said = subprocess.run(debug, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120).stdout
    assert "$1 = 42" in said and re.search(r"^app.* running", said, re.MULTILINE), said
    assert "verify;" in (tmp_path / "openocd.orders").read_text()  # Nothing runs before GDB says so.
