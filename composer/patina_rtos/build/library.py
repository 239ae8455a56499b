"""What every application is linked with: the API, and what completes the C library."""

from pathlib import Path

from patina_rtos.board import Board
from patina_rtos.build.toolchain import Argument, Stage, binutil
from patina_rtos.paths import system_sources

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
    "stdin",
    "stdout",
    "stderr",
    "memcpy",
    "memset",
]


def build_library(stage: Stage, board: Board, command: list[Argument], stubs: str) -> list[Path]:
    sources = system_sources(
        "lib/patina/*.c",
        "lib/blockpoint/*.c",
        "lib/runtime/application.c",
        "lib/runtime/libc.c",
        "lib/runtime/arch/*.c",
        f"lib/runtime/arch/{board.chip.arch}/*.c",
    )
    whole = stage.compile_together("whole-library", sources, stubs, command, "-fstack-clash-protection")
    exports = [f"--keep-global-symbol={pattern}" for pattern in _EXPORTS]
    output = stage.folder / "library.o"
    return [stage.run(output, [whole], [binutil("objcopy"), "--wildcard", *exports, whole, output])]
