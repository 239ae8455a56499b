"""Whom each part could harm if an attacker ran in it. docs/security.md gives the reasons."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from patina_rtos.compose.graph import Graph
from patina_rtos.managers import MANAGERS
from patina_rtos.specialists import TRANSLATOR, WRITER

Kind = Literal["memory", "control", "service", "data", "time"]


@dataclass(frozen=True)
class Harm:
    attacker: str
    victim: str
    kind: Kind
    how: str  # what the attacker can do to the victim


_Ways = Iterator[tuple[list[str], Kind, str]]

_TO_EVERYONE: dict[str, tuple[Kind, str]] = {
    "kernel": ("memory", "do anything"),
    "constructor": ("memory", "read and write static data"),
    "sched": ("time", "starve or delay any thread"),
    "procmgr": ("control", "stop, restart, or end the system"),
    "console": ("control", "forge or drop output, or halt the system by a fault"),
    "capmgr": ("control", "halt the system by a fault"),
}


def _of_system_part(graph: Graph, name: str) -> _Ways:
    sealed = list(graph.system.sealed)
    if name == "constructor":
        yield [each for each in graph.applications if each not in sealed], *_TO_EVERYONE[name]
        yield sealed, "control", "halt the system, or grant others its functions"
    elif name in _TO_EVERYONE:
        yield list(graph.applications), *_TO_EVERYONE[name]
    if name == "capmgr":
        clients = graph.clients_of(name)
        unsealed = [client for client in clients if client not in sealed]
        yield unsealed, "memory", "read and write heaps, threads' stacks, regions and rings"
        yield [client for client in clients if client in sealed], "data", "read and write regions and rings"
        # With one driver in the system, it holds the right to map any of the board's devices.
        # In a system with a seal, the kernel lets it map each only for its driver.
        has_masters = any(device.dma for device in graph.system.devices.values())
        if len(graph.devices) > 1 and has_masters and not sealed:
            yield list(graph.applications), "memory", "reach all memory by DMA"
    if name == "chanmgr":
        yield graph.clients_of("capmgr"), "data", "hand out rings, and spend quota"


def _of_application(graph: Graph, name: str) -> _Ways:
    system, everyone = graph.system, [*graph.applications, *graph.parts, "kernel"]
    component = system.components[name]
    if graph.calls(name, "capmgr_device_open") and any(system.devices[d].dma for d in component.devices):
        yield everyone, "memory", "reach all memory by DMA"
    if name == TRANSLATOR and system.handlers:
        yield everyone, "memory", "run any code as the kernel"
    if component.handlers:
        yield (
            list(graph.applications),
            "time",
            "take CPU time in its handlers, within their `cost` and `min_interval`",
        )
    if name == WRITER and system.slots:
        yield list(system.slots), "memory", "replace its code with any other"
    yield list(component.updates), "control", "install a signed update, or keep others from doing so"
    if component.on_fault == "halt" or name == system.exit_with:
        yield list(graph.applications), "control", "end the system"
    if component.on_fault == "reboot" or (component.may_reboot and graph.calls(name, "procmgr_reboot")):
        yield list(graph.applications), "control", "reboot the system"
    if graph.calls(name, "procmgr_create"):
        yield list(component.starts), "control", "start or kill"
    if graph.can(name, "restart_components"):
        yield list(component.may_restart), "control", "restart"
    if graph.can(name, "inspect_components", "inspect_threads"):
        yield list(graph.applications), "data", "see its state, faults, and use of time, memory and stacks"
    if graph.calls(name, "chanmgr_open"):
        for channel in system.channels.values():
            if name == channel.sender and graph.calls(channel.receiver, "chanmgr_open"):
                yield [channel.receiver], "data", f"send wrong messages on {channel.name}"
            if name == channel.receiver and graph.calls(channel.sender, "chanmgr_open"):
                yield [channel.sender], "data", f"stall or break {channel.name}"
    for region in system.regions.values():
        if name in region.writers and graph.calls(name, "capmgr_region_map"):
            members = [m for m in region.writers + region.readers if graph.calls(m, "capmgr_region_map")]
            yield members, "data", f"write region {region.name}"


def callees(graph: Graph, name: str) -> set[str]:
    """Every part that a call from an application can lead to, by the capabilities in the image."""
    found: set[str] = set()
    pending = [name]
    while pending:
        application = graph.applications[pending.pop()]
        servers = {i.server for i in application.called_imports}
        pending += servers - found
        found |= servers | graph.managers_of(application.component.name)
    return found.union(*(MANAGERS[name].visits & graph.numbers.keys() for name in found & MANAGERS.keys()))


def sets_parameters(graph: Graph, name: str) -> bool:
    return graph.can(name, "set_parameters")


def _on_visitors(graph: Graph, name: str, reach: dict[str, set[str]]) -> _Ways:
    """A server runs on its clients' threads, and so at their priorities and on their budgets."""
    clients = [client for client in graph.applications if name in reach[client]]
    yield clients, "service", "see arguments, give wrong results or never return"

    def floor(victim: str) -> int:
        tasks = (task.priority for task in graph.system.tasks.values() if task.component == victim)
        return min([graph.system.components[victim].priority, *tasks])

    def below(owners: list[str]) -> list[str]:
        top = max((graph.ceiling(owner) for owner in owners), default=0)
        return [
            victim
            for victim in graph.applications
            if graph.own_threads[victim].count and floor(victim) <= top
        ]

    owners = [*clients, name] if name in graph.applications else clients
    starved = below([owner for owner in owners if not graph.system.components[owner].budget])
    yield starved, "time", "take all CPU time"
    yield (
        [victim for victim in below(owners) if victim not in starved],
        "time",
        "take CPU time, within a budget",
    )


def harms(graph: Graph) -> list[Harm]:
    reach = {name: callees(graph, name) for name in graph.applications}
    found = []
    for name in (*graph.system.components, *graph.parts, "kernel"):
        own = _of_application(graph, name) if name in graph.applications else _of_system_part(graph, name)
        as_server = () if name in _TO_EVERYONE else _on_visitors(graph, name, reach)
        for victims, kind, how in (*own, *as_server):
            found += [Harm(name, victim, kind, how) for victim in victims if victim != name]
    return found
