"""patina files"""

import os
import posixpath
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from patina_rtos.board import Board
from patina_rtos.commands import check
from patina_rtos.diagnostics import CompositionError, Diagnostic, Where, quote, suggest
from patina_rtos.files import write_whole
from patina_rtos.script import load_system
from patina_rtos.storage import image
from patina_rtos.storage.volume import Place, Volume, VolumeError, places

_USAGES = {"ls": "ls [PATH]", "get": "get PATH OUT", "put": "put IN PATH"}


def add_arguments(parser: ArgumentParser) -> None:
    check.add_script_arguments(parser)
    parser.add_argument("--flash", metavar="FILE", type=Path, required=True, help="the image of the flash")
    parser.add_argument("action", choices=_USAGES, help=", ".join(_USAGES.values()))
    parser.add_argument("operands", metavar="PATH", nargs="*", help="one in the image begins with its folder")


def run(options: Namespace) -> int:
    if len(options.operands) not in ((0, 1) if options.action == "ls" else (2,)):
        raise CompositionError(Diagnostic(None, f"write `{_USAGES[options.action]}`"))
    system = load_system(options.script, options.board, options.set)
    if not (known := list(places(system))):
        message = 'no component with package = "files" uses one with package = "flash"'
        raise CompositionError(Diagnostic(Where(system.script), message))
    try:
        if options.action == "put":
            _put(options.flash, system.board, known, Path(options.operands[0]), _inner(options.operands[1]))
            return 0
        with image.opened(options.flash, system.board, to_change=False) as file:
            contents = file.read()
        path = _inner(options.operands[0] if options.operands else "")
        if options.action == "get":
            _get(Volume(contents, _place_of(known, path)), path, Path(options.operands[1]), options.flash)
        for place in () if options.action == "get" else [_place_of(known, path)] if path else known:
            _list(Volume(contents, place), path)
    except VolumeError as error:
        raise CompositionError(Diagnostic(Where(options.flash), f"{error}; the image is unchanged")) from None
    return 0


def _inner(written: str) -> str:
    """As a Volume takes it."""
    return os.fsencode(posixpath.normpath(f"/{written}").lstrip("/")).decode("latin-1")


def _outer(path: str) -> str:
    """A name is the board's text, and must not steer the terminal."""
    text = path.encode("latin-1").decode(errors="backslashreplace")
    return "".join(each if each.isprintable() else each.encode("unicode_escape").decode() for each in text)


def _place_of(known: Sequence[Place], path: str) -> Place:
    return next((place for place in known if path.partition("/")[0] in place.quotas), known[0])


def _list(volume: Volume, top: str) -> None:
    own_size = volume.size_of(top)
    for path, size in volume.walk(top) if own_size is None else [(top, own_size)]:
        print(f"{'':>9} {_outer(path)}/" if size is None else f"{size:>9} {_outer(path)}")


def _get(volume: Volume, path: str, out: Path, flash: Path) -> None:
    data = volume.read(path)
    out = out / os.fsdecode(posixpath.basename(path).encode("latin-1")) if out.is_dir() else out
    if out.exists() and out.samefile(flash):
        raise CompositionError(Diagnostic(Where(out), "this is the image itself", "name another file"))
    if str(out) == "-":
        sys.stdout.buffer.write(data)
    else:
        out.write_bytes(data)


def _read_at_most(file: BinaryIO, most: int) -> bytes:
    if len(data := file.read(most + 1)) > most:
        raise VolumeError(f"the file is larger than the {most:,} bytes of the file system")
    return data


def _put(flash: Path, board: Board, known: Sequence[Place], source: Path, path: str) -> None:
    place, (folder, _, rest) = _place_of(known, path), path.partition("/")
    if not rest:
        raise CompositionError(
            Diagnostic(None, f"{quote(_outer(path))} must be a folder, a / and a file's name")
        )
    if folder not in place.quotas:
        hint = suggest(folder, [name for each in known for name in each.quotas])
        print(
            Diagnostic(None, f"warning: no client has the folder {quote(_outer(folder))}", hint),
            file=sys.stderr,
        )
    with source.open("rb") as file:
        data = _read_at_most(file, place.size)
    with image.opened(flash, board, to_change=True) as file:
        contents = file.read()
        volume = Volume(contents, place)
        volume.write(path, data)
        changed = contents[: place.offset] + volume.contents + contents[place.offset + place.size :]
        write_whole(flash.resolve(), changed)
