"""Runs clang-tidy on the given C and C++ files, each with the flags that it is built with."""

import contextlib
import os
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from patina_rtos.board import DEFAULT_BOARD, load_board
from patina_rtos.compiler import system_folders
from patina_rtos.compose.languages.cpp import command_for, header_folders
from patina_rtos.compose.prebuilt import prebuild
from patina_rtos.compose.toolchain import extension_macros, system_compiler
from patina_rtos.diagnostics import CompositionError
from patina_rtos.interface import check_interfaces
from patina_rtos.interface.views import library_command
from patina_rtos.managers import MANAGERS
from patina_rtos.model import CPP_SUFFIXES, System
from patina_rtos.paths import SOURCE_ROOT
from patina_rtos.script import load_system

_BRIEF_ANALYSIS = ("-Xclang", "-analyzer-config", "-Xclang", "max-nodes=10000")
#: What is built only for some boards: one of them for its script, and one for the compiler's flags.
_BOARDS = {
    r"\b(stm32\w*|spi|i2c|thermostat|renode)\b": ("netduinoplus2", "netduinoplus2"),
    r"\b(armv7m|mpu|mps2|leds|cmsdk|lan9118|sensor-node)\b": ("qemu-mps2", "qemu-mps2-64k"),
    "": (None, DEFAULT_BOARD),
}
_EXTENSIONS = {extension for manager in MANAGERS.values() for extension in manager.manifest.extensions}
_EXTENSIONS |= {"handlers"}  # It changes no manager.
_HOST_FLAGS = ("-I", "-D", "-std")


def _boards_for(path: Path) -> tuple[str | None, str]:
    return next(boards for pattern, boards in _BOARDS.items() if re.search(pattern, path.as_posix()))


def _part_of(source: Path) -> str | None:
    top, folder = (*source.parts, "")[:2]
    if source.parent.name == "managers" and source.stem in MANAGERS:  # A test adds it to that one.
        return source.stem
    return (
        "kernel"
        if top in ("kernel", "chips")
        else folder
        if top == "components" and folder in MANAGERS
        else None
    )


@cache
def _target_flags(board_name: str, part: str | None) -> list[str]:
    """Clang's spelling of the cross compiler's target, with the C library's headers."""
    board = load_board(board_name)
    command = system_compiler(board, prebuild(board).folder, part)
    return [
        "--target=arm-none-eabi",
        "-fshort-enums",
        "-fgnuc-version=6",
        "-Wno-unknown-attributes",  # GCC builds this code, and checks its own.
        *_BRIEF_ANALYSIS,
        *(flag for flag in command if flag.startswith((*_HOST_FLAGS, "-mcpu", "-mfpu", "-mfloat"))),
        *(f"-isystem{folder}" for folder in system_folders() if "picolibc" in str(folder)),
    ]


def _own_flags(command: Iterable[str]) -> list[str]:
    kept = (flag for flag in command if flag.startswith(("-I", "-isystem", "-iquote", "-idirafter", "-D")))
    own = [flag for flag in kept if not re.search(r"lib/libc|lib/cpp|/c\+\+/\d|PATINA_PAGE_SIZE", flag)]
    # It has the types of <dirent.h>.
    return own + [f"-isystem{SOURCE_ROOT}/lib/libc/include"] * any("posix/include" in flag for flag in own)


def _sources_of(system: System) -> Iterator[tuple[int, Path, list[str]]]:
    """Each with the number of its component's servers."""
    for name, view in check_interfaces(system).items():
        component = system.components[name]
        servers = len(component.servers)
        yield from (
            (servers, source, _own_flags(command_for(source, system, component, view.command)))
            for source in component.sources
        )
        for library in system.libraries_of(component):
            command = library_command(system, library, (component, view) if library.per_user else None)
            yield from ((servers, source, _own_flags(command)) for source in library.sources)


def _script_flags() -> dict[Path, list[str]]:
    """What the project's scripts add for each source. A package has most code where it has most servers."""
    found: list[tuple[int, Path, list[str]]] = []
    for script in sorted(
        path for top in ("bench", "composition", "tests") for path in SOURCE_ROOT.glob(f"{top}/**/*.toml")
    ):
        board = _boards_for(script.relative_to(SOURCE_ROOT))[0]
        with contextlib.suppress(CompositionError):  # Some are wrong on purpose, or are no scripts.
            found += list(_sources_of(load_system(script, board)))
    flags: dict[Path, list[str]] = {}
    for _, source, own in sorted(found, key=lambda each: -each[0] * ("packages" in each[1].parts)):
        flags.setdefault(source.resolve(), own)
    return flags


def main() -> int:
    by_source = _script_flags()

    def command(source: Path) -> list[str]:
        # A compile_flags.txt beside a file says what a test adds when it builds that file itself.
        beside = source.with_name("compile_flags.txt")
        extra = beside.read_text(encoding="utf-8").split() if beside.exists() else []
        extra += [f"-I{source.parents[1]}"] * ("template" in source.parts)  # Its languages share a header.
        target = _target_flags(_boards_for(source)[1], _part_of(source))
        extra += [f"-D{macro}" for macro in extension_macros(_EXTENSIONS.intersection(source.parts))]
        if "host" in source.parts or "-DON_HOST" in extra:
            target = [flag for flag in target if flag.startswith(_HOST_FLAGS)]
        if source.suffix in CPP_SUFFIXES:
            folders = header_folders(load_board(DEFAULT_BOARD))
            target = [
                *(f"-isystem{folder}" for folder in folders),
                *target,
                "-std=c++20",
                "-fgnuc-version=12",
            ]
        return [
            "clang-tidy",
            "--quiet",
            str(source),
            "--",
            *by_source.get(source.resolve(), []),
            *extra,
            *target,
        ]

    def passes(command: list[str]) -> bool:
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        print(done.stdout, end="")
        return done.returncode == 0

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return int(not all(list(pool.map(passes, [command(Path(name)) for name in sys.argv[1:]]))))


if __name__ == "__main__":
    sys.exit(main())
