"""Between an emulated board's UARTs and the person or program that runs it."""

import contextlib
import math
import os
import re
import select
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

from patina_rtos.abi import string
from patina_rtos.screen import is_erasing, is_terminal, without_erased

_LAST_LINE = re.compile(re.escape(string("lib/text/text.h", "TEXT_SYSTEM_ENDED")) + "(-?[0-9]{1,10})")
_REBOOTING, _REBOOTED = (string("lib/text/text.h", name) for name in ("TEXT_REBOOTING", "TEXT_REBOOTED"))
_ALL_WAIT = "patina: every thread is waiting, and none has a deadline; `patina debug` can list them"
_LONGEST_LINE = 1 << 16
_END_OF_INPUT = b"\x04"  # Ctrl-D

# Each in seconds.
_PARTIAL_LINE_DELAY = 0.05  # of silence, after which an unfinished line is shown
_ECHO_DELAY = 0.005  # the same, where a person waits to see what they type
_INPUT_DELAY = 1.0  # a UART drops input until it is set up: wait for its first output, or this long
_RESET_DELAY = 0.3  # QEMU also finds no timer while it resets, and then the system soon says so

Callback = Callable[[str], None]


def print_remark(line: str) -> None:
    print(line, file=sys.stderr)


def exit_status(line: str) -> int | None:
    """If this is the system's last line. A process has eight bits, and a failure must not turn into 0."""
    if last := _LAST_LINE.fullmatch(line):
        return int(last[1]) % 256 or int(int(last[1]) != 0)
    return None


class _Lines:
    """Cuts what arrives on a pipe into lines."""

    def __init__(self, fd: int) -> None:
        self.fd = fd
        self.open = True
        self.unfinished = b""

    def read(self) -> list[str]:
        data = b""
        with contextlib.suppress(OSError):  # That is how a pseudo-terminal ends.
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


class Uart(NamedTuple):
    fd: int
    on_output: Callable[[bytes], None]


class Pipes(NamedTuple):
    output: int  # of the console
    input: int
    messages: int  # of the emulator itself


class User(NamedTuple):
    """`qemu.boot` explains these."""

    on_line: Callback
    on_partial: Callback | None = None
    on_remark: Callback = print_remark
    stdin: int | None = None
    has_reader: bool = False


class Console:
    """Moves bytes between the emulator and the caller. The emulator never holds the terminal, so it cannot
    leave it raw."""

    def __init__(
        self,
        pipes: Pipes,
        user: User,
        on_message: Callable[[str], bool],
        other: Uart | None = None,
    ) -> None:
        """`on_message` gets the emulator's own lines, and says whether one means that all threads wait."""
        has_reader = user.has_reader
        self._output, self._errors = _Lines(pipes.output), _Lines(pipes.messages)
        self._guest = other.fd if other and not has_reader else pipes.input
        self._on_line, self._on_partial, self.on_remark = user.on_line, user.on_partial, user.on_remark
        self._stdin, self._other, self._has_reader, self._on_message = (
            user.stdin,
            other,
            has_reader,
            on_message,
        )
        self._typed, self._is_mid_line, self._has_sent_end = b"", False, False
        # A console with a reader erases its row once it listens, so that much is sure to come.
        self._listening_from = math.inf if has_reader else time.monotonic() + _INPUT_DELAY
        self._silence = _ECHO_DELAY if has_reader and is_terminal() else _PARTIAL_LINE_DELAY
        self._partial_shown = False
        self._stalled_since: float | None = None
        self._is_resetting = False
        self.last_reboot = ""

    def relay(self) -> int | None:
        """The status in the system's last line, or None if the emulator ended without one."""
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
            if self._on_message(line):
                self._stalled_since = time.monotonic()

    def _show_stall(self) -> None:
        if not self._stalled_since or self._is_resetting:
            return
        if time.monotonic() > self._stalled_since + _RESET_DELAY or not self._output.open:
            self._stalled_since = None
            self.on_remark(_ALL_WAIT)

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
