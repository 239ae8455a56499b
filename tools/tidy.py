"""Runs clang-tidy on the given C files, each with the flags that it is built with."""

import contextlib
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from patina_rtos.board import DEFAULT_BOARD, load_board
from patina_rtos.compiler import compiler
from patina_rtos.compose.prebuilt import prebuild, system_compiler
from patina_rtos.diagnostics import CompositionError
from patina_rtos.paths import SOURCE_ROOT
from patina_rtos.script import load_system

_BRIEF_ANALYSIS = ("-Xclang", "-analyzer-config", "-Xclang", "max-nodes=10000")
#: What is built only for the Cortex-M4.
_CORTEX_M = re.compile(r"\b(armv7m|mpu|mps2|leds|sensor-node)\b")


def target_flags(name: str) -> list[str]:
    """Clang's spelling of the cross compiler's target, with the C library's headers."""
    board = load_board(name)
    probe = subprocess.run(
        [*compiler(board), "-E", "-v", "-"], input="", capture_output=True, text=True, check=True
    )
    searched = probe.stderr.split("<...> search starts here:\n")[1].split("End of search list")[0].split()
    command = map(str, system_compiler(board, prebuild(board).folder, kernel=True))
    shared = [flag for flag in command if flag.startswith(("-I", "-D", "-std", "-mcpu", "-mfpu", "-mfloat"))]
    return [
        "--target=arm-none-eabi",
        "-fshort-enums",
        "-fgnuc-version=6",
        "-Wno-unknown-attributes",  # GCC builds this code, and checks its own.
        *_BRIEF_ANALYSIS,
        *shared,
        *(f"-isystem{f}" for f in searched if "picolibc" in f),
    ]


def script_flags() -> dict[Path, list[str]]:
    """What the project's own scripts add for each of their sources."""
    flags: dict[Path, list[str]] = {}
    for script in sorted(
        path for top in ("bench", "composition", "tests") for path in SOURCE_ROOT.glob(f"{top}/**/*.toml")
    ):
        with contextlib.suppress(CompositionError):  # Some are wrong on purpose, or are no scripts.
            system = load_system(
                script, "qemu-mps2" if _CORTEX_M.search(str(script.relative_to(SOURCE_ROOT))) else None
            )
            for component in system.components.values():
                folders = [
                    *component.include,
                    *(h.parent for c in system.components.values() for h in c.provides),
                ]
                own = [
                    *(f"-I{folder}" for folder in folders),
                    *(f"-D{k}={v}" for k, v in component.defines.items()),
                ]
                flags = {source.resolve(): own for source in component.sources} | flags
    return flags


def main() -> int:
    cortex_a, cortex_m, by_source = target_flags(DEFAULT_BOARD), target_flags("qemu-mps2-64k"), script_flags()
    host = [flag for flag in cortex_a if flag.startswith(("-I", "-D", "-std"))]

    def tidy(source: Path) -> bool:
        # A compile_flags.txt beside a file says what a test adds when it builds that file itself.
        beside = source.with_name("compile_flags.txt")
        extra = beside.read_text(encoding="utf-8").split() if beside.exists() else []
        target = cortex_m if _CORTEX_M.search(source.as_posix()) else cortex_a
        on_host = "host" in source.parts or "-DON_HOST" in extra
        flags = [*by_source.get(source.resolve(), []), *extra, *(host if on_host else target)]
        done = subprocess.run(
            ["clang-tidy", "--quiet", source, "--", *flags], capture_output=True, text=True, check=False
        )
        print(done.stdout, end="")
        return done.returncode == 0

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return int(not all(list(pool.map(tidy, map(Path, sys.argv[1:])))))


if __name__ == "__main__":
    sys.exit(main())
