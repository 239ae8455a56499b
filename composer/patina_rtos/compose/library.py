"""What every application is linked with: the API, and what completes the C library."""

from collections.abc import Callable, Sequence
from pathlib import Path

from patina_rtos.board import Board
from patina_rtos.compiler import LIBC_FLAGS
from patina_rtos.compose.stage import Argument, Stage
from patina_rtos.compose.toolchain import binutil
from patina_rtos.paths import system_sources

#: lib/libc/fallback/ has the wrappers.
_WRAPPED = (
    *(f"__bufio_{name}" for name in ("put", "get", "flush", "close", "seek", "setvbuf")),
    "fflush",
    "freopen",
)
LINK_FLAGS = tuple(f"-Wl,--wrap={name}" for name in _WRAPPED)

#: For all of a sealed component's code that makes system calls.
SEALED_FLAG = "-DIS_SEALED"

#: Everything else in the library's object is made local, so that no name of it collides with a user's.
_EXPORTS = [
    "patina_*",
    "__*",
    "_exit",
    "abort",
    "sbrk",
    "getpid",
    "kill",
    "gettimeofday",
    "f*lockfile",
    "stdin",
    "stdout",
    "stderr",
    "memcpy",
    "memset",
]


def stream_locks(links: Callable[[str], bool]) -> int:
    """The blockpoints that an application needs for its streams, input and C++ statics, by its symbols."""
    return sum(links(f"patina_runtime_{name}_lock") for name in ("stream", "input", "statics"))


def _runtime(stage: Stage, board: Board, command: list[Argument], stubs: str) -> Path:
    sources = system_sources(
        "lib/patina/*.c",
        "lib/blockpoint/*.c",
        "lib/libc/system/*.c",
        "lib/runtime/*.c",
        "lib/runtime/arch/*.c",
        f"lib/runtime/arch/{board.chip.cpu.arch}/*.c",
        *["lib/runtime/sealed/*.c"] * (SEALED_FLAG in command),
    )
    whole = stage.compile_together("whole-library", sources, stubs, command)
    exports = [f"--keep-global-symbol={pattern}" for pattern in _EXPORTS]
    output = stage.folder / "library.o"
    return stage.run(output, [whole], [binutil("objcopy"), "--wildcard", *exports, whole, output])


def _replacements(stage: Stage, command: list[Argument]) -> list[Path]:
    with_floats = system_sources("lib/libc/replace/drand48.c", "lib/libc/replace/fma.c")
    others = [source for source in system_sources("lib/libc/replace/*.c") if source not in with_floats]
    may_use_fpu = [flag for flag in command if flag != "-mgeneral-regs-only"]
    return [
        stage.compile_together("replacements", others, "", command),
        stage.compile_together("float-replacements", with_floats, "", may_use_fpu),
    ]


def _fallbacks(stage: Stage, command: list[Argument]) -> Path:
    members = [
        stage.compile(stage.folder / f"fallback-{source.stem}.o", source, [*command, *LIBC_FLAGS])
        for source in system_sources("lib/libc/fallback/*.c")
    ]
    archive = stage.folder / "fallbacks.a"
    return stage.run(archive, members, ["rm", "-f", archive], [binutil("ar"), "rcsD", archive, *members])


def build_library(stage: Stage, board: Board, command: Sequence[Argument], stubs: str) -> list[Path]:
    """Objects, then an archive that is to be searched last. lib/libc/libc.h says which holds what."""
    command = [*command, "-fstack-clash-protection"]
    return [
        _runtime(stage, board, command, stubs),
        *_replacements(stage, command),
        _fallbacks(stage, command),
    ]
