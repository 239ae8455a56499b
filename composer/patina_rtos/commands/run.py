"""patina run"""

import contextlib
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from patina_rtos import qemu
from patina_rtos.commands import build
from patina_rtos.keyboard import keyboard
from patina_rtos.screen import Printer

TIMED_OUT = 124


def add_arguments(parser: ArgumentParser) -> None:
    build.add_compose_arguments(parser)
    parser.add_argument("--timeout", metavar="SECONDS", type=seconds, help="stop QEMU and exit with 124")
    parser.add_argument(
        "--realtime",
        action="store_true",
        help="follow the wall clock, and read standard input",
    )


def run(options: Namespace) -> int:
    system, image = build.compose(options)

    from patina_rtos.faults import FaultDecoder

    printer = Printer(FaultDecoder(image).decode)
    instances = (component.instance for component in system.components.values())
    driven = {system.devices[each.device].address for each in instances if each and each.device}
    has_uart_driver = not driven.isdisjoint(system.board.chip.serial_ports)
    realtime = options.realtime or bool(system.reader)  # Virtual time would race ahead while a person types.
    lines_as_typed = contextlib.nullcontext(sys.stdin.fileno() if realtime and sys.stdin else None)
    try:
        with keyboard() if system.reader else lines_as_typed as stdin, contextlib.closing(printer):
            return qemu.boot(
                image.elf,
                system.board,
                timeout=options.timeout,
                realtime=realtime,
                on_line=printer.line,
                on_partial=printer.partial if realtime else None,
                stdin=stdin,
                has_reader=bool(system.reader),
                on_other_uart=printer.raw if realtime and has_uart_driver else None,
            )
    except TimeoutError as error:
        print(f"patina: timed out: {error}", file=sys.stderr)
        return TIMED_OUT


def seconds(text: str) -> float:
    with contextlib.suppress(ValueError):
        if (count := float(text.removesuffix("s"))) > 0:
            return count
    raise ArgumentTypeError(f"{text!r} is not a positive number of seconds")
