"""A debug probe, through OpenOCD."""

import os
import re
import shlex
import subprocess
from pathlib import Path

from patina_rtos.board import Board
from patina_rtos.diagnostics import CompositionError, Diagnostic, quote
from patina_rtos.emulator import tether
from patina_rtos.tools import find_tool

_TARGET = "openocd.cfg"
_KNOWN, _CONNECTED, _WRITTEN = "patina-known", "patina-connected", "patina-written"
_NO_SERVERS = "bindto 127.0.0.1; telnet_port disabled; tcl_port disabled"
_PATIENCE_S = 300


class Probe:
    def __init__(self, board: Board, chosen: str | None) -> None:
        """`chosen` is OpenOCD's name for a probe, or a file with its commands."""
        target, name = board.chip.folder / _TARGET, chosen or board.probe
        if board.emulated:
            message = f"board {board.name} exists only in an emulator"
            raise CompositionError(Diagnostic(None, message, "name a real one with --board"))
        if not target.is_file():
            message = f"a probe cannot start board {board.name}, since its chip has no {_TARGET}"
            raise CompositionError(Diagnostic(None, message, "docs/boards.md has the other ways"))
        if not name:
            message = f"board {board.name} has no probe of its own"
            raise CompositionError(Diagnostic(None, message, "name yours, as in --probe stlink"))
        is_file = bool(chosen) and os.path.isfile(name)
        if not is_file and not re.fullmatch(r"\w[\w-]*(/\w[\w-]*)?", name):
            raise CompositionError(Diagnostic(None, f"--probe: {quote(name)} is neither a name nor a file"))
        interface = Path(name).resolve() if is_file else Path(f"interface/{name}.cfg")
        self._board, self._name = board, name
        self._command = [find_tool("openocd"), "-c", _NO_SERVERS, "-c", _source(interface)]
        self._command += ["-c", f"echo {_KNOWN}", "-c", _source(target)]

    def write(self, elf: Path, starts: bool = True) -> None:
        """Erases only the sectors that it writes, reads them back, and `starts` the system or halts it."""
        orders = f"gdb_port disabled; init; echo {_CONNECTED}; program {_word(elf.resolve())} verify"
        orders += " reset" * starts
        try:
            done = subprocess.run(
                [*self._command, "-c", f"{orders}; echo {_WRITTEN}; shutdown"],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                errors="replace",
                timeout=_PATIENCE_S,
                check=False,
                preexec_fn=tether(),
            )
        except subprocess.TimeoutExpired:
            raise CompositionError(Diagnostic(None, f"OpenOCD took more than {_PATIENCE_S} s")) from None
        lines = done.stdout.splitlines()
        if done.returncode != 0 or _WRITTEN not in lines:
            raise CompositionError(self._failure(lines))

    def as_pipe(self) -> str:
        """For GDB's `target remote |`."""
        return shlex.join(self._held("pipe"))

    def serve(self, port: int) -> int:
        return subprocess.run(self._held(str(port)), check=False, preexec_fn=tether()).returncode

    def _held(self, port: str) -> list[str]:
        return [*self._command, "-c", f"gdb_port {port}; init; reset halt"]

    def _failure(self, lines: list[str]) -> Diagnostic:
        errors = (line.removeprefix("Error:").strip() for line in lines if re.match("Error:|Can't", line))
        reason = "; ".join(list(dict.fromkeys(filter(None, errors)))[:3]) or "it gave no reason"
        if _KNOWN not in lines:
            message, hint = (
                f"OpenOCD cannot use the probe {quote(self._name)}",
                "try stlink, cmsis-dap or jlink",
            )
        elif _CONNECTED not in lines:
            message = f"found no board {self._board.name} on a probe {quote(self._name)}"
            hint = (
                "plug the board's own probe into USB"
                if self._name == self._board.probe
                else "plug the probe into USB, and wire its SWDIO, SWCLK and ground to the powered board"
            ) + ". Your user must be allowed to open the USB device"
        else:
            message, hint = (
                "the image could not be written",
                "the flash may be protected, or its supply too low",
            )
        return Diagnostic(None, f"{message} (OpenOCD: {reason})", hint)


def _word(path: Path) -> str:
    """As one word of Tcl."""
    return re.sub(
        r"[^\w/.-]", lambda found: f"\\u{ord(found[0]):04x}" if found[0].isascii() else found[0], str(path)
    )


def _source(path: Path) -> str:
    return f"source [find {_word(path)}]"
