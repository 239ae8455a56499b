"""Every capability that a component gets. An invocation needs both the right and a call in the image."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from patina_rtos.board import Device
from patina_rtos.compose import manager_plans, parts
from patina_rtos.compose.abi import ABI
from patina_rtos.compose.graph import Graph
from patina_rtos.compose.layout import Layout
from patina_rtos.compose.linked import Linked
from patina_rtos.compose.manager_plans import capmgr_slot, procmgr_slot, told_of_clients
from patina_rtos.compose.stubs import ENTRY_PREFIX, is_wide
from patina_rtos.compose.user_stubs import on_the_wire
from patina_rtos.interface import Function

#: The kernel's own capabilities that go to one part each, in the same slot.
_KERNEL_RIGHTS = {"sched": ("ALARM", "INTERRUPTS", "IDLE", "PREEMPTION_POINT"), "procmgr": ("FAULT", "POWER")}


@dataclass(frozen=True)
class Grant:
    holder: str
    slot: int
    source: int  # the constructor's slot
    kind: str  # of enum grant
    first: int = 0
    second: int = 0
    invokes: tuple[str, str] | None = None  # a server and its function


def domain_slot(graph: Graph, name: str) -> int:
    """Where the constructor has it."""
    return (
        ABI["SLOT_OWN_DOMAIN"]
        if name == "constructor"
        else graph.prebuilt.first_free_slot + graph.numbers[name]
    )


def thread_slot(graph: Graph, index: int) -> int:
    return graph.prebuilt.first_free_slot + graph.domain_count + index


def domain_flags(graph: Graph, name: str) -> int:
    if name in parts.PARTS:
        return ABI["DOMAIN_IS_VITAL"] * parts.PARTS[name].is_vital
    return ABI["DOMAIN_HAS_FPU"] | ABI["DOMAIN_DRIVES"] * bool(_devices(graph, name))


def _devices(graph: Graph, name: str) -> list[Device]:
    """Those that it can open."""
    opens = name in graph.applications and graph.calls(name, "capmgr_device_open")
    return [graph.system.devices[device] for device, driver in graph.devices if driver == name and opens]


def _called(graph: Graph, name: str, calls: frozenset[str]) -> Iterator[tuple[Function, str, int]]:
    for entry in graph.prebuilt.functions.values():
        is_allowed = entry.callers is parts.ANYONE or name in (entry.callers or ())
        if is_allowed and entry.server in graph.numbers and entry.function.name in calls:
            yield entry.function, entry.server, entry.slot
    if name in graph.applications:
        yield from (
            (on_the_wire(i.function), i.server, i.slot) for i in graph.applications[name].called_imports
        )


def list_grants(layout: Layout, linked: Mapping[str, Linked]) -> Iterator[Grant]:
    """`linked` may have a stand-in for the constructor, whose own plan these grants are part of."""
    graph = layout.graph

    def invocation(holder: str, slot: int, server: str, function: str, kind: str) -> Grant:
        entry = linked[server].symbols[ENTRY_PREFIX + function]
        return Grant(holder, slot, domain_slot(graph, server), kind, entry, invokes=(server, function))

    for name in graph.numbers:
        calls = linked[name].calls - graph.never_called
        for function, server, slot in _called(graph, name, calls):
            yield invocation(name, slot, server, function.name, "WIDE" if is_wide(function) else "INVOKE")
        syncs = "capmgr_device_dma" in calls and any(device.dma for device in _devices(graph, name))
        for right in ("DMA_SYNC",) if syncs else _KERNEL_RIGHTS.get(name, ()):
            yield Grant(name, ABI[f"SLOT_{right}"], ABI[f"SLOT_{right}"], "COPY")

        if name in graph.processes:
            slot = procmgr_slot(graph, name, manager_plans.STOP)
            yield Grant("procmgr", slot, domain_slot(graph, name), "RIGHTS", ABI["RIGHT_STOP"])
        if name in graph.applications or name in graph.boot.visits:
            yield invocation(
                "procmgr", procmgr_slot(graph, name, manager_plans.INIT), name, parts.INIT, "PAST_GATE"
            )
        if told_of_clients(graph, name):
            slot = procmgr_slot(graph, name, manager_plans.CLIENT_ENDED)
            yield invocation("procmgr", slot, name, parts.CLIENT_ENDED, "INVOKE")
        if name in layout.windows:
            yield Grant(
                "capmgr", capmgr_slot(graph, name), domain_slot(graph, name), "RIGHTS", ABI["RIGHT_WINDOW"]
            )

    for index in range(graph.thread_count):
        slot = manager_plans.sched_slot(index)
        yield Grant("sched", slot, thread_slot(graph, index), "DISPATCH")
        yield Grant("sched", slot + 1, thread_slot(graph, index), "COPY")
