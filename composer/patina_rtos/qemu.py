"""Boots an image in QEMU, which never outlives its caller."""

import contextlib
import ctypes
import math
import os
import re
import select
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO, NamedTuple

from patina_rtos.abi import string
from patina_rtos.board import Board
from patina_rtos.diagnostics import CompositionError, Diagnostic, Where
from patina_rtos.screen import is_erasing, is_terminal, without_erased
from patina_rtos.tools import find_tool

_LAST_LINE = re.compile(re.escape(string("lib/text/text.h", "TEXT_SYSTEM_ENDED")) + "(-?[0-9]{1,10})")
_REBOOTING, _REBOOTED = (string("lib/text/text.h", name) for name in ("TEXT_REBOOTING", "TEXT_REBOOTED"))
_HARMLESS = re.compile(r"warning: nic \S+ has no peer|Terminated via GDBstub")
_NO_TIMERS = "icount sleep disabled and no active timers"
_ALL_WAIT = "patina: every thread is waiting, and none has a deadline; `patina debug` can list them"
_PR_SET_PDEATHSIG = 1
_LONGEST_LINE = 1 << 16
_END_OF_INPUT = b"\x04"  # Ctrl-D

# Each in seconds.
_PARTIAL_LINE_DELAY = 0.05  # of silence, after which an unfinished line is shown
_ECHO_DELAY = 0.005  # the same, where a person waits to see what they type
_INPUT_DELAY = 1.0  # a UART drops input until it is set up: wait for its first output, or this long
_RESET_DELAY = 0.3  # QEMU also finds no timer while it resets, and then the system soon says so
_EXIT_DELAY = 1.0  # for QEMU to close its logs

_Callback = Callable[[str], None]


class Attachment(NamedTuple):
    """Something that is plugged into the board."""

    arguments: Sequence[str]
    fds: Sequence[int] = ()  # that they name


NO_NETWORK = Attachment(("-nic", "none"))


def print_remark(line: str) -> None:
    print(line, file=sys.stderr)


def boot(
    elf: Path,
    board: Board,
    *,
    on_line: _Callback,
    timeout: float | None = None,
    realtime: bool = False,
    icount_shift: int = 0,
    extra_args: Sequence[str] = (),
    extra_fds: Sequence[int] = (),
    network: Attachment = NO_NETWORK,
    storage: Attachment | None = None,
    stdin: int | None = None,
    has_reader: bool = False,
    on_partial: _Callback | None = None,
    on_other_uart: Callable[[bytes], None] | None = None,
    debugged: bool = False,
    on_remark: _Callback = print_remark,
) -> int:
    """Run the system to its end and return its status, from 0 to 255.

    `on_line` gets every console line without its ending. `on_partial` gets a line so far when the
    guest pauses in the middle of it. The guest's console reads the file descriptor `stdin`.
    With `on_other_uart`, that gets what the second UART sends, and `stdin` goes there instead.
    If the console `has_reader`, `stdin` goes to it all the same, and its end is sent as Ctrl-D,
    to each boot.
    `on_remark` gets what QEMU itself has to say, and the news that it stopped early.
    If it is `debugged`, the debugger may end QEMU early, which gives 0.
    Raises TimeoutError after `timeout` seconds of the host's time.
    """
    our_end, qemus_end = socket.socketpair()
    other_uart = _Uart(our_end.fileno(), on_other_uart) if on_other_uart else None
    passed = [qemus_end.fileno()] if other_uart else []
    if storage:  # If the guest ended QEMU itself, its last writes could still be on their way to the file.
        board, extra_args = replace(board, semihosting=False), [*extra_args, *storage.arguments]
    command = [*command_line(elf, board, realtime, icount_shift, *passed, network=network), *extra_args]
    pipe = subprocess.PIPE
    # In a session of its own, so that Ctrl-C reaches only this process, which then cleans up.
    with (
        our_end,
        qemus_end,
        subprocess.Popen(
            command,
            bufsize=0,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            pass_fds=[*passed, *extra_fds, *network.fds],
            start_new_session=True,
            preexec_fn=_tether(),
        ) as qemu,
    ):
        expired = threading.Event()
        console = _Console(qemu, on_line, on_partial, on_remark, stdin, other_uart, has_reader)

        def expire() -> None:
            expired.set()
            qemu.kill()

        # A thread, so that the limit also holds while `on_line` is blocked on a full pipe.
        watchdog = threading.Timer(min(timeout or 0, threading.TIMEOUT_MAX), expire)
        try:
            if timeout is not None:
                watchdog.start()
            status = console.relay()
            if status is not None:
                qemu.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                qemu.wait(_EXIT_DELAY)
        finally:
            watchdog.cancel()
            qemu.kill()  # a stuck QEMU ignores SIGTERM
            qemu.wait()

    if status is not None:
        return status
    if debugged and qemu.returncode == 0:
        return 0
    if expired.is_set():
        rebooted = f", since {console.last_reboot}" * bool(console.last_reboot)
        raise TimeoutError(f"the system was still running after {timeout:g} s{rebooted}")
    on_remark(f"patina: QEMU stopped with status {qemu.returncode} before the system ended")
    return qemu.returncode if qemu.returncode > 0 else 1


def exit_status(line: str) -> int | None:
    """If this is the system's last line. A process has eight bits, and a failure must not turn into 0."""
    if last := _LAST_LINE.fullmatch(line):
        return int(last[1]) % 256 or int(int(last[1]) != 0)
    return None


def command_line(
    elf: Path,
    board: Board,
    realtime: bool = False,
    icount_shift: int = 0,
    other_fd: int | None = None,
    *,
    network: Attachment = NO_NETWORK,
) -> list[str]:
    chip = board.chip
    if not chip.facts.emulator:
        message = f"QEMU cannot run board {board.name}, since its chip has no `emulator`"
        raise CompositionError(Diagnostic(Where(chip.folder / "chip.toml"), message, "use `patina build`"))
    command = [find_tool("qemu-system-arm"), "-M", chip.facts.emulator.qemu_machine]
    if chip.flash:  # Reset stands in for a loader below `flash_base`.
        command += ["-global", f"armv7m.init-nsvtor={board.flash_base}"]
    else:
        command += ["-m", f"{board.ram_end >> 20}M"]
    command += [*network.arguments, "-display", "none", "-monitor", "none"]
    other = "null"
    if other_fd is not None:
        command += ["-chardev", f"socket,id=other,fd={other_fd}"]
        other = "chardev:other"
    for uart in chip.serial_ports:
        command += ["-serial", "stdio" if uart == board.devices[board.console].address else other]
    if board.semihosting:
        command += ["-semihosting-config", "enable=on,target=native"]
    if not realtime:
        command += ["-icount", f"shift={icount_shift},sleep=off"]
    return [*command, "-kernel", str(elf)]


def _tether() -> Callable[[], None] | None:
    """Has Linux kill the child when this process dies, even of SIGKILL."""
    if sys.platform != "linux":
        return None
    prctl, parent = ctypes.CDLL(None).prctl, os.getpid()

    def in_child() -> None:
        prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:  # it died before the request was in place
            os._exit(1)

    return in_child


class _Lines:
    """Cuts what arrives on a pipe into lines."""

    def __init__(self, pipe: IO[bytes] | None) -> None:
        assert pipe is not None
        self.fd = pipe.fileno()
        self.open = True
        self.unfinished = b""

    def read(self) -> list[str]:
        data = os.read(self.fd, _LONGEST_LINE)
        self.open = bool(data)
        *lines, self.unfinished = (self.unfinished + data).split(b"\n")
        self.unfinished = without_erased(self.unfinished)
        if self.unfinished and (not self.open or len(self.unfinished) > _LONGEST_LINE):
            lines.append(self.unfinished)
            self.unfinished = b""
        return [_text(line) for line in lines]


def _text(line: bytes) -> str:
    return without_erased(line).decode(errors="replace").rstrip("\r")


class _Uart(NamedTuple):
    fd: int
    on_output: Callable[[bytes], None]


class _Console:
    """Moves bytes between QEMU and the caller. QEMU never holds the terminal, so it cannot leave it raw."""

    def __init__(
        self,
        qemu: subprocess.Popen[bytes],
        on_line: _Callback,
        on_partial: _Callback | None,
        on_remark: _Callback,
        stdin: int | None,
        other: _Uart | None,
        has_reader: bool,
    ) -> None:
        assert qemu.stdin is not None
        self._output, self._errors, self._guest = (
            _Lines(qemu.stdout),
            _Lines(qemu.stderr),
            other.fd if other and not has_reader else qemu.stdin.fileno(),
        )
        self._on_line, self._on_partial, self._on_remark = on_line, on_partial, on_remark
        self._stdin, self._other, self._has_reader = stdin, other, has_reader
        self._typed, self._is_mid_line, self._has_sent_end = b"", False, False
        # A console with a reader erases its row once it listens, so that much is sure to come.
        self._listening_from = math.inf if has_reader else time.monotonic() + _INPUT_DELAY
        self._silence = _ECHO_DELAY if has_reader and is_terminal() else _PARTIAL_LINE_DELAY
        self._partial_shown = False
        self._stalled_since: float | None = None
        self._is_resetting = False
        self.last_reboot = ""

    def relay(self) -> int | None:
        """The status in the system's last line, or None if QEMU ended without one."""
        while self._output.open or self._errors.open:
            sources = [lines.fd for lines in (self._output, self._errors) if lines.open]
            sources += [self._other.fd] if self._other else []
            if self._stdin is not None and not self._typed and time.monotonic() >= self._listening_from:
                sources.append(self._stdin)
            sinks = [self._guest] if self._typed else []
            delay = _PARTIAL_LINE_DELAY if self._partial_shown else self._silence
            readable, writable, _ = select.select(sources, sinks, [], delay)
            self._show_other()
            if self._errors.fd in readable:
                self._show_errors()
            if self._output.fd not in readable:
                self._show_partial()
                self._show_stall()
            elif (status := self._show_lines()) is not None:
                return status
            if self._stdin in readable:
                self._read_input()
            if writable:
                self._write_input()
        return None

    def _show_errors(self) -> None:
        for line in self._errors.read():
            if _NO_TIMERS in line:
                self._stalled_since = time.monotonic()
            elif not _HARMLESS.search(line):
                self._on_remark(line)

    def _show_stall(self) -> None:
        if not self._stalled_since or self._is_resetting:
            return
        if time.monotonic() > self._stalled_since + _RESET_DELAY or not self._output.open:
            self._stalled_since = None
            self._on_remark(_ALL_WAIT)

    def _show_other(self) -> None:
        if self._other and select.select([self._other.fd], [], [], 0)[0]:
            if not self._has_reader:
                self._listening_from = 0
            self._other.on_output(os.read(self._other.fd, _LONGEST_LINE))

    def _show_lines(self) -> int | None:
        if self._has_reader or not self._other:
            self._listening_from = 0
        self._partial_shown = False
        lines = self._output.read()
        self._show_other()  # all that came before these lines, the last of which may end the run
        for line in lines:
            self._on_line(line)
            self._is_resetting = line == _REBOOTING
            if self._has_reader:  # Its wait for input was no stall.
                self._stalled_since = None
            if line.startswith(_REBOOTED):
                self._stalled_since, self.last_reboot = None, line.partition(": ")[2]
                if self._has_sent_end:  # The new boot's reader would wait for good.
                    self._typed = self._typed or _END_OF_INPUT
            if (status := exit_status(line)) is not None:
                return status
        return None

    def _show_partial(self) -> None:
        so_far, was_shown, self._partial_shown = self._output.unfinished, self._partial_shown, True
        # A prompt can also have been erased.
        if self._on_partial and (so_far or self._has_reader) and not (was_shown or is_erasing(so_far)):
            self._on_partial(_text(so_far))

    def _read_input(self) -> None:
        assert self._stdin is not None
        with contextlib.suppress(OSError):  # as under nohup, which leaves nothing to read
            self._typed = os.read(self._stdin, select.PIPE_BUF)  # no more than a ready pipe takes at once
        if self._typed:
            self._is_mid_line = not self._typed.endswith((b"\n", b"\r"))
            return
        self._stdin = None
        if self._has_reader:  # In the middle of a line, the first only enters what there is.
            self._typed, self._has_sent_end = _END_OF_INPUT * (1 + self._is_mid_line), True

    def _write_input(self) -> None:
        with contextlib.suppress(BrokenPipeError):
            os.write(self._guest, self._typed)
        self._typed = b""
