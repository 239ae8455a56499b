"""Keeps parsed interfaces on disk, so that a build with unchanged headers never loads libclang."""

import contextlib
import hashlib
import tempfile
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from pydantic import BaseModel, ValidationError

from patina_rtos.board import Board
from patina_rtos.interface.model import Interface
from patina_rtos.paths import SOURCE_ROOT, cache_dir
from patina_rtos.tools import find_tool

_PUBLIC_HEADERS = SOURCE_ROOT / "lib" / "patina" / "include"


class _Entry(BaseModel):
    interface: Interface
    inputs: dict[str, str | None]  # each file's digest; None for one that must stay absent


def read_interface(
    header: Path, include_dirs: Sequence[Path], defines: Mapping[str, str], board: Board
) -> Interface:
    """The functions that `header` declares. <patina.h> and the C library need no entry in `include_dirs`."""
    header = header.absolute()
    folders = [*(folder.absolute() for folder in include_dirs), _PUBLIC_HEADERS]
    target = (board.chip.cpu_flags, board.call_size, board.page_size, find_tool("arm-none-eabi-gcc"))
    request = repr((_format_version(), header, folders, dict(defines), target))
    path = cache_dir() / "interfaces" / f"{hashlib.sha256(request.encode()).hexdigest()}.json"

    with contextlib.suppress(OSError, ValidationError):
        entry = _Entry.model_validate_json(path.read_bytes())
        if all(_digest(file) == digest for file, digest in entry.inputs.items()):
            return entry.interface

    from patina_rtos.interface.parse import parse_header

    before = _digest(header)
    interface, inputs = parse_header(header, folders, defines, board)
    # The earlier digest makes an edit during the parse look like the change that it is.
    digests = {str(file): _digest(file) for file in sorted(inputs)} | {str(header): before}
    _store(path, _Entry(interface=interface, inputs=digests))
    return interface


@cache
def _format_version() -> str:
    """The reader's own source stands for a version number that nobody can forget to raise."""
    return "".join(_digest(source) or "" for source in sorted(Path(__file__).parent.glob("*.py")))


def _digest(file: Path | str) -> str | None:
    try:
        return hashlib.sha256(Path(file).read_bytes()).hexdigest()
    except OSError:
        return None


def _store(path: Path, entry: _Entry) -> None:
    """Whole or not at all, for builds that run side by side. A cache that is read-only only costs time."""
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
            file.write(entry.model_dump_json().encode())
        Path(file.name).replace(path)
