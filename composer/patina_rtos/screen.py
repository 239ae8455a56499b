"""Shows a system's console on standard output. A terminal gets colours, and a prompt that is redrawn."""

import os
import re
import sys
from collections.abc import Callable

from patina_rtos.abi import numbers, string

_PROMPT = "components/console/input/prompt.h"
_ERASE = string(_PROMPT, "PROMPT_ERASE").encode().decode("unicode_escape")
_ROW_COLUMNS = numbers(_PROMPT)["ROW_BYTES"]

_COLOURS = {"error": "31", "warning": "33", "info": "32", "debug": "2"}
_LOG_LINE = re.compile(rf"\[[^\]]+\] [0-9]+\.[0-9]{{6}} ({'|'.join(_COLOURS)}): .*")


def without_erased(data: bytes) -> bytes:
    """What is left of a line's bytes once the console's erasures of its prompt have had their effect."""
    return data.rpartition(_ERASE.encode())[2]


def is_erasing(data: bytes) -> bool:
    """Does it end in the middle of an erasure?"""
    return any(data.endswith(_ERASE[:length].encode()) for length in range(1, len(_ERASE)))


def is_terminal() -> bool:
    return sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


class Printer:
    """Prints decoded console lines, without repeating the start of one that was shown early."""

    def __init__(self, decode: Callable[[str], list[str]] = lambda line: [line]) -> None:
        self._decode = decode
        self._shown = ""
        self._in_raw_line = False
        self._is_terminal = is_terminal()
        self._has_colours = self._is_terminal and not os.environ.get("NO_COLOR")

    def raw(self, data: bytes) -> None:
        """From a driver's UART, which shares the terminal with the console."""
        _write(b"\n" + data if self._shown else data)
        self._shown, self._in_raw_line = "", not data.endswith(b"\n")

    def partial(self, text: str) -> None:
        """A prompt may go on with a return, and itself again as far as the cursor."""
        row = text.partition("\r")[0]
        if self._is_terminal and len(row) <= _ROW_COLUMNS:  # A second row could not be erased.
            self._continue(text)
            self._shown = text
        elif not self._is_terminal and row:
            self._continue(row)
            self._shown = row

    def line(self, line: str) -> None:
        self._continue("".join(f"{self._coloured(decoded)}\n" for decoded in self._decode(line)))
        self._shown = ""

    def close(self) -> None:
        """So that whatever is printed next has a line of its own."""
        if self._shown:
            self._shown = ""
            _write(b"\n")

    def _coloured(self, line: str) -> str:
        entry = _LOG_LINE.fullmatch(line) if self._has_colours else None
        return f"\033[{_COLOURS[entry[1]]}m{line}\033[0m" if entry else line

    def _continue(self, text: str) -> None:
        anew = _ERASE if self._is_terminal else "\n"
        rest = text.removeprefix(self._shown) if text.startswith(self._shown) else anew + text
        _write((f"\n{rest}" if self._in_raw_line else rest).encode())
        self._in_raw_line = False


def _write(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()
