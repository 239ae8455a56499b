"""patina run"""

import contextlib
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

from patina_rtos import forwarding, qemu
from patina_rtos.commands import build, check
from patina_rtos.diagnostics import CompositionError, Diagnostic
from patina_rtos.emulator_console import User
from patina_rtos.keyboard import is_unattended, keyboard
from patina_rtos.model import System
from patina_rtos.screen import Printer
from patina_rtos.storage import image as flash_image

TIMED_OUT = 124


def add_arguments(parser: ArgumentParser) -> None:
    build.add_compose_arguments(parser)
    parser.add_argument(
        "--timeout", metavar="SECONDS", type=seconds, help="stop the emulator and exit with 124"
    )
    parser.add_argument("--emulator", choices=("qemu", "renode"), default="qemu", help="default: %(default)s")
    parser.add_argument(
        "--renode-script",
        metavar="FILE",
        type=Path,
        help="commands for Renode, which attach and work the board's parts",
    )
    parser.add_argument(
        "--realtime",
        action="store_true",
        help="follow the wall clock, and read standard input",
    )
    parser.add_argument(
        "--forward",
        metavar="HOST:BOARD",
        type=forwarding.Forward.parse,
        action="append",
        default=[],
        help="pass a TCP port of 127.0.0.1 to the board, as in 8080:80, or with /udp a UDP port; repeatable",
    )
    parser.add_argument("--flash", metavar="FILE", type=Path, help="keep the NOR flash in this file")
    check.add_update_argument(parser)


def run(options: Namespace) -> int:
    _check_emulator(options)
    system, image = build.compose(options)

    from patina_rtos.faults import FaultDecoder
    from patina_rtos.update.symbols import read_symbols

    printer = Printer(FaultDecoder(image, read_symbols(options.update, image.elf)).decode)
    instances = (component.instance for component in system.components.values())
    driven = (system.devices[each.device].address for each in instances if each and each.device)
    other_uart = next((address for address in driven if address in system.board.chip.serial_ports), None)
    # Virtual time would race ahead while a person types, or a peer answers.
    realtime = options.realtime or bool(options.forward or (system.reader and not is_unattended()))
    storage = flash_image.attachment(options.flash, system.board) if options.flash else None
    lines_as_typed = contextlib.nullcontext(sys.stdin.fileno() if realtime and sys.stdin else None)
    try:
        with (
            _network(system, options.forward) as network,
            keyboard() if system.reader else lines_as_typed as stdin,
            contextlib.closing(printer),
        ):
            on_partial = printer.partial if realtime or system.reader else None
            on_other_uart = printer.raw if realtime and other_uart else None
            if options.emulator == "renode":
                from patina_rtos import renode

                user = User(printer.line, on_partial, stdin=stdin, has_reader=bool(system.reader))
                other = (other_uart, on_other_uart) if other_uart and on_other_uart else None
                return renode.boot(
                    image.elf, system.board, user, options.timeout, realtime, options.renode_script, other
                )
            return qemu.boot(
                image.elf,
                system.board,
                timeout=options.timeout,
                realtime=realtime,
                on_line=printer.line,
                on_partial=on_partial,
                network=network,
                storage=storage,
                stdin=stdin,
                has_reader=bool(system.reader),
                on_other_uart=on_other_uart,
                other_address=other_uart,
            )
    except TimeoutError as error:
        print(f"patina: timed out: {error}", file=sys.stderr)
        return TIMED_OUT


def _check_emulator(options: Namespace) -> None:
    if options.emulator == "renode" and (options.forward or options.flash):
        raise CompositionError(Diagnostic(None, "--forward and --flash work only in QEMU"))
    if options.emulator != "renode" and options.renode_script:
        raise CompositionError(Diagnostic(None, "--renode-script needs --emulator renode"))


@contextlib.contextmanager
def _network(system: System, forwards: Sequence[forwarding.Forward]) -> Iterator[qemu.Attachment]:
    if not forwards:
        yield qemu.NO_NETWORK
        return
    with forwarding.network(system, forwards) as network:
        for doubt in forwarding.doubts(system, forwards):
            print(Diagnostic(None, f"warning: --forward: {doubt}"), file=sys.stderr)
        for forward in forwards:
            print(f"patina: {forward}", flush=True)
        yield network


def seconds(text: str) -> float:
    with contextlib.suppress(ValueError):
        if (count := float(text.removesuffix("s"))) > 0:
            return count
    raise ArgumentTypeError(f"{text!r} is not a positive number of seconds")
