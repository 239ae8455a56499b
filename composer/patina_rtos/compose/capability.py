"""A capability that a component is to get, and where the root domain keeps what it is made from."""

from collections.abc import Mapping
from dataclasses import dataclass

from patina_rtos.abi import ABI
from patina_rtos.compose.graph import Graph
from patina_rtos.compose.linked import Linked
from patina_rtos.compose.stubs import ENTRY_PREFIX
from patina_rtos.managers import MANAGERS, ROOT


@dataclass(frozen=True)
class Grant:
    holder: str
    slot: int
    source: int  # the root domain's slot
    kind: str  # of enum grant
    first: int = 0
    second: int = 0
    invokes: tuple[str, str] | None = None  # a server and its function


def domain_slot(graph: Graph, name: str) -> int:
    return ABI["SLOT_OWN_DOMAIN"] if name == ROOT else graph.prebuilt.first_free_slot + graph.numbers[name]


def thread_slot(graph: Graph, index: int) -> int:
    return graph.prebuilt.first_free_slot + graph.domain_count + index


def dispatch_slot(thread: int) -> int:
    """The first of the scheduler's two for a thread. It calls nobody, so it needs no slots for that."""
    return ABI["SLOT_FIRST_FREE"] + 2 * thread


def domain_flags(graph: Graph, name: str) -> int:
    if name in MANAGERS:
        manifest = MANAGERS[name].manifest
        return ABI["DOMAIN_IS_VITAL"] * manifest.vital | ABI["DOMAIN_IS_RESIDENT"] * manifest.resident
    flags = {
        "HAS_FPU": graph.uses_fpu(name),
        "DRIVES": graph.opened_devices(name),
        "WRITES_CODE": "writing" in graph.system.components[name].extensions,
    }
    return sum(ABI[f"DOMAIN_{flag}"] for flag, applies in flags.items() if applies)


def invocation(
    graph: Graph, linked: Mapping[str, Linked], holder: str, slot: int, target: tuple[str, str], kind: str
) -> Grant:
    server, function = target
    entry = linked[server].entry(ENTRY_PREFIX + function)
    return Grant(holder, slot, domain_slot(graph, server), kind, entry, invokes=target)
