"""A flash image: every byte of the chip, as QEMU and a programmer take it."""

import contextlib
import fcntl
import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from patina_rtos.board import Board
from patina_rtos.chip import EmulatedFlash
from patina_rtos.diagnostics import CompositionError, Diagnostic, Where
from patina_rtos.files import write_whole
from patina_rtos.qemu import Attachment
from patina_rtos.units import format_size

ERASED = b"\xff"


def _chip(board: Board) -> EmulatedFlash:
    emulator = board.chip.facts.emulator
    if not (emulator and emulator.nor_flash):
        raise CompositionError(Diagnostic(None, f"--flash: board {board.name} has no NOR flash"))
    return emulator.nor_flash


@contextlib.contextmanager
def opened(path: Path, board: Board, *, to_change: bool) -> Iterator[BinaryIO]:
    """To change it, this makes a missing or empty one, and makes sure that no emulator has it."""
    size = _chip(board).size
    if to_change and (not path.exists() or (path.is_file() and path.stat().st_size == 0)):
        write_whole(Path(os.path.realpath(path)), ERASED * size)
    with path.open("r+b") if to_change else path.open("rb") as file:
        if (found := os.fstat(file.fileno()).st_size) != size:
            message = (
                f"this is no image of the flash: it has {found:,} bytes, and the chip has {format_size(size)}"
            )
            raise CompositionError(Diagnostic(Where(path), message))
        try:
            if to_change:
                fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise CompositionError(
                Diagnostic(Where(path), "another program is using this image", "end it first")
            ) from None
        yield file


def attachment(path: Path, board: Board) -> Attachment:
    with opened(path, board, to_change=True):
        name = str(path.absolute()).replace(",", ",,")
    return Attachment(("-drive", f"if=mtd,index={_chip(board).drive},format=raw,file={name}"))
