"""patina run"""

import contextlib
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable

from patina_rtos import qemu
from patina_rtos.commands import build

TIMED_OUT = 124


def add_arguments(parser: ArgumentParser) -> None:
    build.add_compose_arguments(parser)
    parser.add_argument("--timeout", metavar="SECONDS", type=seconds, help="stop QEMU and exit with 124")
    parser.add_argument(
        "--realtime", action="store_true", help="follow the wall clock, and read standard input"
    )


def run(options: Namespace) -> int:
    system, image = build.compose(options)

    from patina_rtos.faults import FaultDecoder

    printer = Printer(FaultDecoder(image).decode)
    instances = (component.instance for component in system.components.values())
    driven = {system.devices[each.device].address for each in instances if each and each.device}
    has_uart_driver = not driven.isdisjoint(system.board.chip.serial_ports)
    try:
        return qemu.boot(
            image.elf,
            system.board,
            timeout=options.timeout,
            realtime=options.realtime,
            on_line=printer.line,
            on_partial=printer.partial if options.realtime else None,
            stdin=sys.stdin.fileno() if options.realtime and sys.stdin else None,
            on_other_uart=printer.raw if options.realtime and has_uart_driver else None,
        )
    except TimeoutError as error:
        print(f"patina: timed out: {error}", file=sys.stderr)
        return TIMED_OUT


def seconds(text: str) -> float:
    with contextlib.suppress(ValueError):
        if (count := float(text.removesuffix("s"))) > 0:
            return count
    raise ArgumentTypeError(f"{text!r} is not a positive number of seconds")


class Printer:
    """Prints decoded console lines, without repeating the start of one that was shown early."""

    def __init__(self, decode: Callable[[str], list[str]]) -> None:
        self._decode = decode
        self._shown = ""
        self._in_raw_line = False

    def raw(self, data: bytes) -> None:
        """From a driver's UART, which shares the terminal with the console."""
        _write(b"\n" + data if self._shown else data)
        self._shown, self._in_raw_line = "", not data.endswith(b"\n")

    def partial(self, text: str) -> None:
        self._continue(text)
        self._shown = text

    def line(self, line: str) -> None:
        self._continue("".join(f"{decoded}\n" for decoded in self._decode(line)))
        self._shown = ""

    def _continue(self, text: str) -> None:
        rest = text.removeprefix(self._shown) if text.startswith(self._shown) else f"\n{text}"
        _write((f"\n{rest}" if self._in_raw_line else rest).encode())
        self._in_raw_line = False


def _write(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()
