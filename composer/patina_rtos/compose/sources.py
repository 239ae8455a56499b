"""Compiles one source of an application or of a library."""

import sys
from collections.abc import Sequence
from pathlib import Path

from patina_rtos.compose import integer_code
from patina_rtos.compose.stage import Argument, Stage
from patina_rtos.compose.toolchain import binutil

#: Most objects do not, and Python takes longer to start than they take to compile.
_IF_IT_USES_THE_FPU = 'if "$0" -d "$1" | grep -q "\tv[a-z]"; then shift; exec "$@"; fi'


def compile_source(
    stage: Stage, output: Path, source: Path, command: Sequence[str], quiet: bool = False
) -> Path:
    if source.suffix != ".c":
        return stage.compile(output, source, command, quiet=quiet)
    script, tools = Path(integer_code.__file__), binutil("objdump").removesuffix("objdump")
    then: list[Argument] = ["sh", "-c", _IF_IT_USES_THE_FPU, binutil("objdump"), output]
    then += [sys.executable, "-I", "-S", script, tools, output, source, *command]
    return stage.compile(output, source, command, [script], then, quiet)
