import json
import os
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from patina_rtos import qemu
from patina_rtos.board import load_board

END = "patina: system ended with status"


def guest(folder, text, board="qemu-zynq"):
    board = load_board(board)
    elf = folder / "a guest, built.elf"
    defines = [f"-DUART={board.devices[board.console].address}u", f"-DTEXT={json.dumps(text)}"]
    flags = ["-mcpu=cortex-a9", "-ffreestanding", "-nostdlib", "-Wl,-Ttext=0x200000,-ereset"]
    source = Path(__file__).with_name("guest.c")
    subprocess.run(["arm-none-eabi-gcc", *flags, *defines, source, "-o", elf], check=True)
    return elf, board


@pytest.mark.parametrize(("printed", "status"), [(0, 0), (42, 42), (-22, 234), (256, 1), (-(2**31), 1)])
def test_status_comes_from_the_last_line(tmp_path, capfd, printed, status):
    lines = []
    elf, board = guest(tmp_path, f"[app] {END} 7\r\n{END} {printed}\r\n")
    assert qemu.boot(elf, board, timeout=60, on_line=lines.append) == status
    assert lines == [f"[app] {END} 7", f"{END} {printed}"]
    assert capfd.readouterr().err == ""


def test_console_on_the_second_uart(tmp_path):
    assert qemu.boot(*guest(tmp_path, f"{END} 3\n", "zedboard"), timeout=60, on_line=print) == 3


def test_timeout(tmp_path):
    with pytest.raises(TimeoutError, match=r"after 0\.3 s"):
        qemu.boot(*guest(tmp_path, ""), timeout=0.3, on_line=print)


def test_failure_of_qemu_is_shown(tmp_path, capfd):
    assert qemu.boot(tmp_path / "gone.elf", load_board(), timeout=60, on_line=print) == 1
    errors = capfd.readouterr().err
    assert "gone.elf" in errors and "before the system ended" in errors


def test_prompt_shows_and_input_arrives(tmp_path):
    reading, writing = os.pipe()
    seen = []

    def answer(prompt):
        if not seen:
            os.write(writing, f"{'x' * 100}\n{END} 5\n".encode())
        seen.append(prompt)

    lines = []
    elf, board = guest(tmp_path, ">")
    status = qemu.boot(
        elf, board, timeout=60, realtime=True, stdin=reading, on_line=lines.append, on_partial=answer
    )
    os.close(reading)
    os.close(writing)
    assert (status, seen[0], lines[0]) == (5, ">", ">" + "x" * 100)


@pytest.mark.parametrize("mode", ["rb", "wb"])  # The second is what nohup gives.
def test_each_boot_gets_the_end_of_the_input(monkeypatch, mode):
    boots = f"echo up; head -c1; echo; echo 'patina: reboot 1: requested'; head -c1; echo; echo '{END} 0'"
    monkeypatch.setattr(qemu, "command_line", lambda *_, **__: ["sh", "-c", boots])
    lines = []
    with Path(os.devnull).open(mode) as stdin:
        qemu.boot(
            Path(), load_board(), timeout=60, stdin=stdin.fileno(), has_reader=True, on_line=lines.append
        )
    assert lines[1::2] == ["\x04", "\x04"]


RUNNER = """
import sys
from patina_rtos import board, qemu
qemu.boot(sys.argv[1], board.load_board(), timeout=60, realtime=True, stdin=0,
          extra_args=["-pidfile", sys.argv[2]], on_line=lambda line: print(line, flush=True))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs pidfd_open")
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL, "closed pipe"])
def test_no_qemu_is_left_behind(tmp_path, ending):
    elf, _ = guest(tmp_path, "ready\n")
    command = [sys.executable, "-c", RUNNER, elf, tmp_path / "pid"]

    def heed_interrupts():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job inherits SIG_IGN

    pipe = subprocess.PIPE
    with subprocess.Popen(command, bufsize=0, stdin=pipe, stdout=pipe, preexec_fn=heed_interrupts) as runner:
        assert runner.stdout.readline() == b"ready\n"
        emulator = os.pidfd_open(int((tmp_path / "pid").read_text()))
        if ending == "closed pipe":
            runner.stdout.close()
            runner.stdin.write(b"one more line\n")
        else:
            runner.send_signal(ending)
        ended, _, _ = select.select([emulator], [], [], 20)
        if not ended:
            signal.pidfd_send_signal(emulator, signal.SIGKILL)
        os.close(emulator)
    assert ended
