"""patina check"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from patina_rtos.interface.wording import describe
from patina_rtos.review import review
from patina_rtos.script import load_system
from patina_rtos.units import format_size


def add_arguments(parser: ArgumentParser) -> None:
    add_script_arguments(parser)
    parser.add_argument("--interfaces", action="store_true", help="list how every parameter crosses")


def add_script_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "script", metavar="SCRIPT", type=Path, help="a script, or a folder with a system.toml"
    )
    parser.add_argument(
        "--board", metavar="B", help="a built-in board or a board file, in place of the script's"
    )
    add_override_argument(parser)


def add_override_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--set", metavar="KEY=VALUE", action="append", default=[], help="in place of the script's; repeatable"
    )


def add_update_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--update",
        metavar="FILE",
        type=Path,
        action="append",
        default=[],
        help="an update whose code may run, to decode it; repeatable",
    )


def run(options: Namespace) -> int:
    system = load_system(options.script, options.board, options.set)
    views = review(system)
    for name in (name for name in system.components if options.interfaces and views[name].functions):
        print(f"{name} serves, with at most {format_size(system.components[name].call_size)} each way:")
        print(*(f"  {line}" for function in views[name].functions for line in describe(function)), sep="\n")
    counts = {
        "component": len(system.components),
        "function": sum(len(view.functions) for view in views.values()),
        "channel": len(system.channels),
        "region": len(system.regions),
    }
    summary = ", ".join(f"{count} {noun}{'s' * (count > 1)}" for noun, count in counts.items() if count)
    print(f"{system.name} is valid for {system.board.name}: {summary}")
    return 0
