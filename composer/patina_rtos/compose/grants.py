"""Every capability that a component gets. An invocation needs both the right and a call in the image."""

from collections.abc import Iterator, Mapping

from patina_rtos.abi import ABI
from patina_rtos.compose.capability import Grant, invocation
from patina_rtos.compose.graph import Graph
from patina_rtos.compose.layout import Layout
from patina_rtos.compose.linked import Linked
from patina_rtos.compose.planning import planner_of
from patina_rtos.compose.stubs import is_wide
from patina_rtos.compose.user_stubs import on_the_wire
from patina_rtos.interface import Function
from patina_rtos.managers import ABILITIES, MANAGERS


def _called(graph: Graph, name: str, calls: frozenset[str]) -> Iterator[tuple[Function, str, int]]:
    extensions = graph.system.components[name].extensions if name in graph.applications else frozenset()
    extensions |= graph.system.common_extensions
    for entry in graph.prebuilt.functions.values():
        is_called = entry.server in graph.numbers and entry.function.name in calls
        if is_called and entry.is_open_to(name, extensions):
            yield entry.function, entry.server, entry.slot
    if name in graph.applications:
        yield from (
            (on_the_wire(i.function), i.server, i.slot) for i in graph.applications[name].called_imports
        )


def _kernel_rights(graph: Graph, name: str, calls: frozenset[str]) -> list[str]:
    if name in MANAGERS:
        return list(MANAGERS[name].manifest.kernel_rights)
    has_master = any(device.dma for device in graph.opened_devices(name))
    return ["DMA_SYNC"] * (has_master and not calls.isdisjoint(ABILITIES["use_dma"]))


def list_grants(layout: Layout, linked: Mapping[str, Linked]) -> Iterator[Grant]:
    """`linked` may have a stand-in for the root domain, whose own plan these grants are part of."""
    graph = layout.graph
    for name in graph.numbers:
        calls = (graph.applications.get(name) or linked[name]).calls - graph.never_called
        for function, server, slot in _called(graph, name, calls):
            kind = "WIDE" if is_wide(function) else "INVOKE"
            yield invocation(graph, linked, name, slot, (server, function.name), kind)
        for slot in (ABI[f"SLOT_{right}"] for right in _kernel_rights(graph, name, calls)):
            yield Grant(name, slot, slot, "COPY")
    for name in graph.parts:
        planner = planner_of(name, layout)
        for each in (planner, *planner.extension_planners().values()):
            yield from each.grants(linked)
