"""The cross compiler: how it is called, where it looks for headers, and what it is made of."""

import os
import re
import subprocess
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from patina_rtos.board import Board
from patina_rtos.diagnostics import CompositionError, Diagnostic
from patina_rtos.paths import SOURCE_ROOT
from patina_rtos.tools import find_tool

PUBLIC_HEADERS = SOURCE_ROOT / "interfaces/api"
#: They complete picolibc's headers, and so follow an application's own folders.
LIBC_FLAGS = (f"-I{SOURCE_ROOT / 'lib/libc/include'}", "-include", str(SOURCE_ROOT / "lib/libc/prelude.h"))

#: These follow a user's flags. They change no code, and keep the types where the composer reads them.
DEBUG_FLAGS = (
    "-g",
    "-gno-toggle",
    "-gno-split-dwarf",
    "-fno-debug-types-section",
    "-femit-struct-debug-detailed=any",
    "-fdebug-prefix-map=/=/",  # The last map wins, so that a source is known by its real path.
)

#: The variables of the environment that change what GCC makes.
ENVIRONMENT = (
    "CPATH",
    "C_INCLUDE_PATH",
    "COMPILER_PATH",
    "GCC_EXEC_PREFIX",
    "LIBRARY_PATH",
    "SOURCE_DATE_EPOCH",
)

#: These add a folder of headers, or have no say in the search.
_PLAIN_FLAG = re.compile(r"(?:-I|-idirafter)([\w/.].*)|-D\w.*|-W[\w=-]*|-w|-g.*|-f\w+-prefix-map=.*")
#: These can choose other libraries, but depend on no file and no working folder.
_MACHINE_FLAG = re.compile(r"-[mfO]|-std=")


def _driver() -> list[str]:
    return [find_tool("arm-none-eabi-gcc"), "--specs=picolibc.specs"]


def compiler(board: Board) -> list[str]:
    return [
        *_driver(),
        *board.chip.cpu.cpu_flags,
        *board.chip.cpu.code_flags,
        f"-DPATINA_PAGE_SIZE={board.page_size}u",
    ]


def common_flags() -> list[str]:
    return ["-O2", "-g", "-Wall", "-ffunction-sections", "-fdata-sections", f"-I{PUBLIC_HEADERS}"]


def ask(
    command: Sequence[str | Path], folder: Path | None = None, source: str = ""
) -> subprocess.CompletedProcess[str]:
    """Runs one of its programs for an answer, which is in English. File names survive the round trip."""
    return subprocess.run(
        command,
        cwd=folder,
        input=source,
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
        env=os.environ | {"LC_ALL": "C"},
    )


def _searched(command: Sequence[str], folder: Path) -> list[str]:
    said = ask([*command, "-E", "-v", "-xc", "-"], folder).stderr
    ignored = re.findall(r'^ignoring \w+ directory "(.*)"$', said, re.MULTILINE)
    listing = said.partition("search starts here:\n")[2].partition("End of search list")[0]
    return [*re.findall(r"^ (.*)$", listing, re.MULTILINE), *ignored]


@cache
def _searched_anywhere(command: tuple[str, ...], *_environment: str | None) -> list[str]:
    return _searched(command, Path("/"))


def search_path(command: Sequence[str], folder: Path) -> tuple[Path, ...]:
    """Every folder in which the command, run in `folder`, would find a header. Some may not exist yet.

    Most commands differ only in flags whose effect is plain, so the compiler is asked once for them all.
    """
    driver, named, others = _driver(), [], []
    flags = iter(command[len(driver) :])
    for flag in flags:
        if flag == "-include":
            next(flags, None)
        elif plain := _PLAIN_FLAG.fullmatch(flag):
            named += [plain[1]] if plain[1] else []
        else:
            others.append(flag)
    if list(command[: len(driver)]) == driver and all(map(_MACHINE_FLAG.match, others)):
        names = [*named, *_searched_anywhere((*driver, *others), *map(os.environ.get, ENVIRONMENT))]
    else:
        names = _searched(command, folder)
    return tuple(folder / name for name in names)


@cache
def _system_folders(*driver: str) -> tuple[Path, ...]:
    folders = (folder.resolve() for folder in search_path(driver, Path("/")) if folder.is_dir())
    return tuple(dict.fromkeys(folders))


def system_folders() -> tuple[Path, ...]:
    """Those of picolibc's headers and of the compiler's own."""
    return _system_folders(*_driver())


@cache
def _programs(*driver: str) -> tuple[str, ...]:
    specs = ask([*driver, "-print-file-name=picolibc.specs"])
    if specs.returncode != 0:
        hint = "install it (the Debian package is picolibc-arm-none-eabi)"
        raise CompositionError(Diagnostic(None, "arm-none-eabi-gcc cannot find picolibc", hint))
    others = (ask([*driver, f"-print-prog-name={name}"]) for name in ("cc1", "as", "ld"))
    return (driver[0], *(answer.stdout.removesuffix("\n") for answer in (specs, *others)))


def compiler_files() -> tuple[str, ...]:
    """The command, which may be only a wrapper, and the files that do its work."""
    return _programs(*_driver())
