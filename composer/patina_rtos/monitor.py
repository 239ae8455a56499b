"""A board's console on a serial port, which may be noisy and may come and go."""

import contextlib
import os
import re
import select
import sys
import time
from collections.abc import Callable, Iterator

import serial

from patina_rtos.diagnostics import CompositionError, Diagnostic, quote
from patina_rtos.screen import is_erasing, without_erased

_POLL_SECONDS = 0.1
#: Nothing holds back input that a board has not read. So it goes a few bytes at a time.
_INPUT_BYTES, _INPUT_SECONDS = 16, 0.01
_LONGEST_LINE = 4096
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f]")
_NOISE = "\N{REPLACEMENT CHARACTER}"


class _Input:
    """What is typed, on its way to the board."""

    def __init__(self, fd: int | None) -> None:
        self._fd, self._next_at = fd, 0.0

    def await_output(self, port: serial.Serial, patience: float) -> bool:
        """Sends some input meanwhile. False if the port has been silent."""
        pause = self._next_at - time.monotonic()
        sources = [port.fileno(), *([self._fd] if self._fd is not None and pause <= 0 else [])]
        readable = select.select(sources, [], [], min(pause, patience) if pause > 0 else patience)[0]
        if self._fd is not None and self._fd in readable:
            self._send(self._fd, port)
        return port.fileno() in readable

    def _send(self, fd: int, port: serial.Serial) -> None:
        try:
            typed = os.read(fd, _INPUT_BYTES)
        except OSError:  # as under nohup
            typed = b""
        self._fd = fd if typed else None
        self._next_at = time.monotonic() + _INPUT_SECONDS
        with contextlib.suppress(OSError):  # The port is full, or has gone, which reading it will show.
            os.write(port.fileno(), typed)


def read_lines(
    device: str,
    baud: int,
    timeout: float | None,
    stdin: int | None = None,
    on_partial: Callable[[str], None] | None = None,
) -> Iterator[str]:
    """Lines that are safe to show on a terminal. Raises TimeoutError after `timeout` seconds.

    The board gets what can be read from `stdin`. `on_partial` gets a line so far when the board pauses in it.
    """
    started, typing = time.monotonic(), _Input(stdin)

    def check_time() -> None:
        if timeout is not None and time.monotonic() - started > timeout:
            raise TimeoutError(f"the system had not ended after {timeout:g} s")

    port = _open_first(device, baud)
    while True:
        _tell(f"listening on {device} at {baud} baud")
        unfinished, is_news = b"", False
        with port:
            while (data := _read(port, typing, _INPUT_SECONDS if is_news else _POLL_SECONDS)) is not None:
                if on_partial and is_news and not data and not is_erasing(unfinished):
                    on_partial("\r".join(map(_clean, unfinished.split(b"\r", 1))))
                is_news = bool(data)
                *lines, unfinished = (unfinished + data).split(b"\n")
                unfinished = without_erased(unfinished)
                if len(unfinished) > _LONGEST_LINE:
                    lines.append(unfinished)
                    unfinished = b""
                yield from map(_clean, lines)
                check_time()
        if unfinished:
            yield f"{_clean(unfinished)} [cut off]"  # or a status of 139 could pass for 1
        _tell(f"lost {device}; waiting for it to come back")
        while not port.is_open:
            check_time()
            time.sleep(_POLL_SECONDS)
            with contextlib.suppress(OSError):
                port.open()


def _open_first(device: str, baud: int) -> serial.Serial:
    try:
        return serial.Serial(device, baud, timeout=_POLL_SECONDS, exclusive=True)
    except (ValueError, OverflowError):
        problem, hint = f"it cannot run at {baud} baud", None
    except OSError as error:
        cause = error.__context__
        problem = os.strerror(error.errno) if error.errno else "it is not a serial port"
        hint = None
        if isinstance(cause, BlockingIOError):
            problem = "another program is using it"
        elif isinstance(cause, PermissionError):
            hint = "on Debian, join the group dialout"
        elif isinstance(cause, FileNotFoundError):
            hint = "plug the board in, and look in /dev/serial/by-id"
    raise CompositionError(Diagnostic(None, f"cannot open {quote(device)}: {problem}", hint))


def _read(port: serial.Serial, typing: _Input, patience: float) -> bytes | None:
    """None once the port has gone."""
    try:
        return port.read(port.in_waiting or 1) if typing.await_output(port, patience) else b""
    except OSError:
        return None


def _clean(line: bytes) -> str:
    """A reset or a plug leaves stray bytes at the start of the next line, where they would hide it."""
    text = without_erased(line).decode(errors="replace").rstrip("\r")
    return _CONTROL.sub(_NOISE, text).lstrip(_NOISE)


def _tell(news: str) -> None:
    print(f"patina monitor: {news}", file=sys.stderr, flush=True)
