"""The table of branches at the start of a slot's code, or of a sealed component's: <kernel/entry_table.h>."""

from collections.abc import Sequence

from patina_rtos.abi import ABI
from patina_rtos.compose.entries import CLIENT_ENDED, INIT, THREAD_ENTRY
from patina_rtos.compose.stubs import ENTRY_PREFIX
from patina_rtos.cpus import Cpu

TABLE_PREFIX = "patina_table_"
#: In lib/extensions/reload/. It puts the data back, and goes on to the usual entry.
_RELOAD = "patina_runtime_reload"

_FIXED = {
    ABI["TABLE_THREAD"]: THREAD_ENTRY,
    ABI["TABLE_INIT"]: ENTRY_PREFIX + INIT,
    ABI["TABLE_CLIENT_ENDED"]: ENTRY_PREFIX + CLIENT_ENDED,
}


def table_entries(served: Sequence[str]) -> list[str]:
    return [*(_FIXED[place] for place in sorted(_FIXED)), *(ENTRY_PREFIX + name for name in served)]


def table_source(cpu: Cpu, served: Sequence[str], is_empty: bool) -> str:
    """An empty slot never runs, so its table serves only to give its clients their addresses."""
    branch = "b.w" if "-mthumb" in cpu.code_flags else "b"
    lines = [".syntax unified", '.section .entry_table, "ax"', f".balign {ABI['TABLE_BRANCH_BYTES']}"]
    for entry in table_entries(served):
        target = _RELOAD if is_empty or entry == ENTRY_PREFIX + INIT else entry
        name = TABLE_PREFIX + entry
        lines += [f".global {name}", f".type {name}, %function", f"{name}: {branch} {target}"]
    return "\n".join(lines) + "\n"
