"""Compiles one source of an application or of a library."""

import sys
from collections.abc import Sequence
from pathlib import Path

from patina_rtos.compose import integer_code
from patina_rtos.compose.stage import Argument, Stage
from patina_rtos.compose.toolchain import binutil


def compile_source(
    stage: Stage, output: Path, source: Path, command: Sequence[str], quiet: bool = False
) -> Path:
    if source.suffix != ".c":
        return stage.compile(output, source, command, quiet=quiet)
    script, tools = Path(integer_code.__file__), binutil("objdump").removesuffix("objdump")
    then: list[Argument] = [sys.executable, "-I", "-S", script, tools, output, source, *command]
    return stage.compile(output, source, command, [script], then, quiet)
