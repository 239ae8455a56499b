"""The symbols of updates, by which the tools decode code that is not the built-in one."""

import os
import struct
from collections.abc import Iterable
from pathlib import Path

from patina_rtos.diagnostics import CompositionError, Diagnostic, Where
from patina_rtos.elf import Elf
from patina_rtos.update.description import read_description
from patina_rtos.update.file import HEADER_SECTION, Header

#: An ELF file for each slot and version.
Symbols = dict[tuple[str, int], Path]

_SUFFIX = ".elf"


def symbols_beside(update: Path) -> Path:
    return (
        update.with_suffix(_SUFFIX) if update.suffix == ".patina" else update.with_name(update.name + _SUFFIX)
    )


def _header(path: Path) -> Header:
    try:
        contents = Elf(path).section_named(HEADER_SECTION) if os.path.isfile(path) else None
    except (struct.error, ValueError, IndexError):
        contents = None
    if contents is None:
        message = (
            "--update: these are not the symbols of an update" if os.path.isfile(path) else "no such file"
        )
        raise CompositionError(
            Diagnostic(Where(path), message, "`patina pack` writes them beside the update")
        )
    return Header.parse(contents, path)


def read_symbols(files: Iterable[Path], system_elf: Path | None) -> Symbols:
    """Each file is an update, or the symbols beside one. Those of another build would only mislead."""
    symbols = {}
    for file in (file.absolute() for file in files):
        path = file if file.suffix == _SUFFIX else symbols_beside(file)
        header = _header(path)
        if system_elf and header.system.hex() != read_description(system_elf).identity:
            message = f"--update: it was packed for another build than {Where(system_elf)}"
            raise CompositionError(Diagnostic(Where(file), message))
        symbols[header.slot, header.version] = path
    return symbols
