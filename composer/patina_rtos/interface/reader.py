"""A header's interface. It is kept on disk, so that only a changed header is read again."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from patina_rtos.compiler import search_path, system_folders
from patina_rtos.diagnostics import CompositionError, Diagnostic, raise_if_any
from patina_rtos.freshness import Inputs, Survey, fingerprint, remembered
from patina_rtos.interface.crossing import read_function
from patina_rtos.interface.doubts import find_doubts
from patina_rtos.interface.model import Function, Interface
from patina_rtos.interface.probe import Reading, read_header
from patina_rtos.paths import SOURCE_ROOT, cache_dir

_WORD_OR_PROSE = re.compile(r'/\*(?s:.*?)\*/|//.*|"(?:\\.|[^"\\\n])*"|#\s*include\s*<.*|(\w+)')


def words_of(text: str) -> set[str]:
    return set(_WORD_OR_PROSE.findall(text)) - {""}


def _words(files: Iterable[str]) -> set[str]:
    return set().union(
        *(words_of(Path(file).read_text(encoding="utf-8", errors="replace")) for file in files)
    )


def _macros(reading: Reading) -> frozenset[str]:
    """Any word of its own files, and names that it pastes together. Not NDEBUG just for <assert.h>."""
    theirs = (*system_folders(), SOURCE_ROOT / "lib", SOURCE_ROOT / "interfaces")
    library = {
        f for f in reading.files if any(Path(os.path.realpath(f)).is_relative_to(top) for top in theirs)
    }
    return frozenset(_words(set(reading.files) - library) | (reading.tested_macros - _words(library)))


def read_interface(
    header: Path, command: Sequence[str], folder: Path, call_size: int, through: Path | None = None
) -> Interface:
    """As the compiler sees it when `command` runs in `folder`: alone, or as part of the source `through`."""

    def read() -> tuple[Interface, Inputs]:
        reading = read_header(header, command, folder, through)
        functions: list[Function] = []
        mistakes: list[Diagnostic] = []
        for prototype in reading.prototypes:
            try:
                functions.append(read_function(prototype, header, call_size))
            except CompositionError as error:
                mistakes += error.diagnostics
        raise_if_any(mistakes)
        doubts = tuple(doubt for function in functions for doubt in find_doubts(function))
        files = [str(through or header), *reading.files]
        inputs = Survey().compiled_from(files, command, [folder, *search_path(command, folder)])
        return Interface(header, tuple(functions), _macros(reading), doubts), inputs

    request = fingerprint(header, tuple(command), folder, call_size, through)
    return remembered(cache_dir() / "interfaces" / request, read)
