"""Reads a board's console from a serial port, which may be noisy and may come and go."""

import contextlib
import os
import re
import sys
import time
from collections.abc import Iterator

import serial

from patina_rtos.diagnostics import CompositionError, Diagnostic, quote

_POLL_SECONDS = 0.1
_LONGEST_LINE = 4096
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f]")
_NOISE = "\N{REPLACEMENT CHARACTER}"


def read_lines(device: str, baud: int, timeout: float | None) -> Iterator[str]:
    """Lines that are safe to show on a terminal. Raises TimeoutError after `timeout` seconds."""
    started = time.monotonic()

    def check_time() -> None:
        if timeout is not None and time.monotonic() - started > timeout:
            raise TimeoutError(f"the system had not ended after {timeout:g} s")

    port = _open_first(device, baud)
    while True:
        _tell(f"listening on {device} at {baud} baud")
        unfinished = b""
        with port:
            while (data := _read(port)) is not None:
                *lines, unfinished = (unfinished + data).split(b"\n")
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


def _read(port: serial.Serial) -> bytes | None:
    """None once the port has gone."""
    try:
        return port.read(port.in_waiting or 1)
    except OSError:
        return None


def _clean(line: bytes) -> str:
    """A reset or a plug leaves stray bytes at the start of the next line, where they would hide it."""
    return _CONTROL.sub(_NOISE, line.decode(errors="replace").rstrip("\r")).lstrip(_NOISE)


def _tell(news: str) -> None:
    print(f"patina monitor: {news}", file=sys.stderr, flush=True)
