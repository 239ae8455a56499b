"""patina monitor"""

import contextlib
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from patina_rtos.abi import ABI
from patina_rtos.commands import check
from patina_rtos.commands.build import default_folder
from patina_rtos.commands.run import TIMED_OUT, seconds
from patina_rtos.diagnostics import CompositionError, Diagnostic, Where
from patina_rtos.emulator_console import exit_status
from patina_rtos.faults import FaultDecoder
from patina_rtos.keyboard import keyboard
from patina_rtos.monitor import read_lines
from patina_rtos.screen import Printer, is_terminal
from patina_rtos.script import load_system
from patina_rtos.update.symbols import read_symbols


@dataclass(frozen=True)
class _Build:
    parts: Mapping[str, Path]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "system", metavar="SCRIPT", type=Path, nargs="?", help="or its build folder; to decode fault reports"
    )
    parser.add_argument("--port", metavar="DEV", required=True, help="such as /dev/ttyUSB1")
    parser.add_argument(
        "--baud", metavar="N", type=_baud, default=ABI["CONSOLE_BAUD"], help="default: %(default)s"
    )
    parser.add_argument("--board", metavar="B", help="the board that SCRIPT was built for")
    check.add_override_argument(parser)
    check.add_update_argument(parser)
    parser.add_argument("--log", metavar="FILE", type=Path, help="also append what is shown to this file")
    parser.add_argument("--timeout", metavar="SECONDS", type=seconds, help="give up and exit with 124")


def run(options: Namespace) -> int:
    parts = _find_parts(options.system, options) if options.system else {}
    if options.update and not parts:
        raise CompositionError(Diagnostic(None, "--update needs SCRIPT, or its build folder"))
    elf = next((part.parents[1] / "system.elf" for part in parts.values()), None)
    decoder = FaultDecoder(_Build(parts), read_symbols(options.update, elf))
    printer = Printer()
    try:
        with contextlib.ExitStack() as stack:
            log = stack.enter_context(options.log.open("a", encoding="utf-8")) if options.log else None
            stdin = stack.enter_context(keyboard())
            stack.callback(printer.close)
            on_partial = printer.partial if is_terminal() else None
            for line in read_lines(options.port, options.baud, options.timeout, stdin, on_partial):
                for decoded in decoder.decode(line):
                    if log:
                        print(decoded, file=log, flush=True)
                    printer.line(decoded)
                if (status := exit_status(line)) is not None:
                    return status
    except TimeoutError as error:
        print(f"patina: timed out: {error}", file=sys.stderr)
    return TIMED_OUT


def _find_parts(path: Path, options: Namespace) -> dict[str, Path]:
    """Nothing is built here: the addresses mean something only in the build that is on the board."""
    is_build = os.path.isdir(path / "parts") and not os.path.isfile(path / "system.toml")
    folder = path.absolute() if is_build else default_folder(load_system(path, options.board, options.set))
    parts = {part.stem: part for part in folder.glob("parts/*.elf")}
    if not parts:
        hint = "give --board as for `patina build`, or the folder that it wrote"
        raise CompositionError(Diagnostic(Where(folder), "no build is here", hint))
    return parts


def _baud(text: str) -> int:
    if not (text.isascii() and text.isdigit() and 0 < int(text) < 1 << 31):
        raise ArgumentTypeError(f"{text!r} is not a baud rate")
    return int(text)
