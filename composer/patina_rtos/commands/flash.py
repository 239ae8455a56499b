"""patina flash"""

from argparse import ArgumentParser, Namespace

from patina_rtos.commands import build
from patina_rtos.probe import Probe


def add_probe_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--probe", metavar="NAME", help="such as cmsis-dap, or a file for OpenOCD; default: the board's own"
    )


def add_arguments(parser: ArgumentParser) -> None:
    build.add_compose_arguments(parser)
    add_probe_argument(parser)


def run(options: Namespace) -> int:
    system, image = build.compose(options)
    Probe(system.board, options.probe).write(image.elf)
    print(f"patina: {system.name} is in the flash of {system.board.name}, and has been started")
    return 0
