"""A component's NAME.bpf.c files, as data for its C."""

import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from patina_rtos import limits
from patina_rtos.abi import HANDLER_STATE_BYTES
from patina_rtos.compose.languages import bpf
from patina_rtos.diagnostics import CompositionError, Diagnostic, Where
from patina_rtos.files import write_if_changed
from patina_rtos.freshness import Inputs, fingerprint, remembered
from patina_rtos.model import Component, System, program_symbol
from patina_rtos.paths import system_sources


def possible_terms(system: System, component: Component) -> Iterator[bpf.Terms]:
    """The build cannot know where a program will be attached, so it tries the most that each place gives."""
    for name, handler in component.handlers.items():
        others = (system.reach_of_handlers(other) for other in component.devices if other != name)
        yield bpf.Terms(
            system.reach_of_handlers(name), HANDLER_STATE_BYTES, max(others, default=0), handler.cost
        )
    if not component.handlers:
        yield bpf.Terms(limits.HANDLER_REACH, HANDLER_STATE_BYTES, limits.HANDLER_REACH, limits.HANDLER_COST)


def program_as_c(
    system: System, component: Component, source: Path, defines: Mapping[str, str], output: Path
) -> str:
    folders = [*system.common.include, *component.include]
    macros = [
        f"PATINA_HANDLER_STATE_SIZE={HANDLER_STATE_BYTES}u",
        *(f"{key}={value}" for key, value in defines.items()),
    ]
    terms = list(possible_terms(system, component))
    request = write_if_changed(output.with_suffix(".request"), fingerprint((source, folders, macros, terms)))

    def make() -> tuple[bytes, Inputs]:
        program = bpf.compile_program(source, folders, macros)
        print(program.warnings, end="", file=sys.stderr)
        outcomes = (bpf.check_program(program.code, each) for each in terms)
        best = max(outcomes, key=lambda outcome: (outcome.is_accepted, outcome.is_safe))
        if not best.is_accepted:
            raise CompositionError(bpf.refusal(program, best))
        room = max((handler.room for handler in component.handlers.values()), default=len(best.native))
        if len(best.native) > room:
            message = (
                f"the handler's code takes {len(best.native)} bytes, and its `cost` gives it room for {room}"
            )
            raise CompositionError(Diagnostic(Where(source), message, "raise `cost`"))
        return program.code, Inputs(
            tuple(map(str, (request, *program.inputs, *system_sources("lib/bpf/*.[ch]"))))
        )

    code, symbol = remembered(output.with_suffix(".program"), make), program_symbol(source)
    return (
        f"_Alignas(8) const unsigned char {symbol}[] = {{{', '.join(map(str, code))}}};\n"
        f"const __SIZE_TYPE__ {symbol}_size = sizeof {symbol};\n"
    )
