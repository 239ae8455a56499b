"""Reads a header with libclang, set up to see the types that GCC will see."""

import os
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from clang import cindex

from patina_rtos.board import Board
from patina_rtos.diagnostics import CompositionError, Diagnostic, Where, raise_if_any
from patina_rtos.interface.declarations import read_function
from patina_rtos.interface.model import Function, Interface
from patina_rtos.tools import find_tool

_LIKE_GCC = (
    "--target=arm-none-eabi",
    "-std=gnu17",
    "-fshort-enums",
    "-nostdinc",
    # For this target Clang's int32_t is an int, and GCC's is a long.
    "-D__INT32_TYPE__=long int",
    "-D__UINT32_TYPE__=long unsigned int",
    "-w",
)


def parse_header(
    header: Path, include_dirs: Sequence[Path], defines: Mapping[str, str], board: Board
) -> tuple[Interface, set[Path]]:
    """The interface, and every path at which a change could make it another."""
    arguments = ["-xc", *_LIKE_GCC, *board.chip.cpu_flags, "-DPATINA_READING_INTERFACE"]
    arguments += [f"-DPATINA_PAGE_SIZE={board.page_size}u"]
    arguments += [f"-D{name}={value}" for name, value in defines.items()]
    arguments += [f"-I{folder}" for folder in include_dirs]
    arguments += [f"-isystem{folder}" for folder in system_folders()]
    try:
        unit = cindex.Index.create().parse(str(header), arguments)
    except cindex.TranslationUnitLoadError:
        raise CompositionError(Diagnostic(Where(header), "cannot read the header")) from None
    raise_if_any(_compile_errors(unit, header))

    functions: list[Function] = []
    mistakes: list[Diagnostic] = []
    for declaration in _own_declarations(unit):
        try:
            functions.append(read_function(declaration, header, board.call_size))
        except CompositionError as error:
            mistakes += error.diagnostics
    raise_if_any(mistakes)
    return Interface(header, tuple(functions)), {header, *_inputs(unit, include_dirs)}


@cache
def system_folders() -> tuple[Path, ...]:
    """Where GCC finds picolibc's headers and its own."""
    command = [find_tool("arm-none-eabi-gcc"), "--specs=picolibc.specs", "-E", "-v", "-xc", os.devnull]
    result = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"LC_ALL": "C"})
    if result.returncode != 0:
        hint = "install it (the Debian package is picolibc-arm-none-eabi)"
        raise CompositionError(Diagnostic(None, "arm-none-eabi-gcc cannot find picolibc", hint))
    listing = result.stderr.partition("<...> search starts here:\n")[2].partition("End of search list")[0]
    return tuple(Path(line.strip()).resolve() for line in listing.splitlines())


def _compile_errors(unit: cindex.TranslationUnit, header: Path) -> Iterator[Diagnostic]:
    for error in unit.diagnostics:
        if error.severity >= cindex.Diagnostic.Error:
            place = error.location
            where = Where(Path(place.file.name), place.line) if place.file else Where(header)
            unknown = error.spelling.startswith("unknown type name")
            hint = "a header must include all that it needs (<patina.h> for PATINA_OUT)" if unknown else None
            yield Diagnostic(where, error.spelling, hint)


def _own_declarations(unit: cindex.TranslationUnit) -> list[cindex.Cursor]:
    """The functions that the header itself declares and leaves to the server to define, each once."""
    found: dict[str, cindex.Cursor] = {}
    for cursor in unit.cursor.get_children():
        if (
            cursor.location.file
            and cursor.location.file.name == unit.spelling
            and cursor.kind == cindex.CursorKind.FUNCTION_DECL
            and cursor.linkage == cindex.LinkageKind.EXTERNAL
            and cursor.get_definition() is None
        ):
            found.setdefault(cursor.spelling, cursor)
    return list(found.values())


def _inputs(unit: cindex.TranslationUnit, include_dirs: Sequence[Path]) -> Iterator[Path]:
    """Each included file, and the places where a new file of that name would be found first."""
    for inclusion in unit.get_includes():
        included, beside = Path(inclusion.include.name), Path(inclusion.source.name).parent
        yield included
        for folder in (*include_dirs, *system_folders()):
            if included.is_relative_to(folder):
                yield from (other / included.relative_to(folder) for other in (beside, *include_dirs))
