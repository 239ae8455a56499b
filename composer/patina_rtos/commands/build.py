"""patina build"""

import contextlib
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from patina_rtos.commands import check
from patina_rtos.diagnostics import CompositionError, Where
from patina_rtos.model import System
from patina_rtos.script import find_script, load_system

if TYPE_CHECKING:
    from patina_rtos.build import Image

_IMAGE = "system.elf"


def add_arguments(parser: ArgumentParser) -> None:
    check.add_arguments(parser)
    parser.add_argument("--out", metavar="DIR", type=Path, help="default: build/BOARD beside the script")


def run(options: Namespace) -> int:
    _, image = compose(options)
    print(Where(image.elf))
    return 0


def compose(options: Namespace) -> tuple[System, "Image"]:
    """Build what the options name. A failure leaves no image that could pass for the script's."""
    script = find_script(options.script)
    out = options.out and options.out.absolute()
    try:
        system = load_system(script, options.board)
        out = out or script.parent / "build" / system.board.name

        from patina_rtos.build import build_system

        return system, build_system(system, out)
    except CompositionError:
        # A script that cannot be read does not say which board's folder is its own.
        for folder in [out] if out else script.parent.glob("build/*"):
            with contextlib.suppress(FileNotFoundError, NotADirectoryError):
                (folder / _IMAGE).unlink()
        raise
