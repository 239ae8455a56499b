"""patina check"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from patina_rtos.interface import check_interfaces
from patina_rtos.script import load_system


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "script", metavar="SCRIPT", type=Path, help="a script, or a folder with a system.toml"
    )
    parser.add_argument(
        "--board", metavar="B", help="a built-in board or a board file, in place of the script's"
    )


def run(options: Namespace) -> int:
    system = load_system(options.script, options.board)
    counts = {
        "component": len(system.components),
        "function": sum(map(len, check_interfaces(system).values())),
        "channel": len(system.channels),
        "region": len(system.regions),
    }
    summary = ", ".join(f"{count} {noun}{'s' * (count > 1)}" for noun, count in counts.items() if count)
    print(f"{system.name} is valid for {system.board.name}: {summary}")
    return 0
