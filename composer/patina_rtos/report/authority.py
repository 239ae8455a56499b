"""What each part can reach, from the capabilities and mappings of the image."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from patina_rtos.compose.layout import EXECUTE, WRITE
from patina_rtos.compose.placement import Placement
from patina_rtos.diagnostics import quote
from patina_rtos.model import Component, System
from patina_rtos.report.findings import Finding
from patina_rtos.report.harm import Harm, harms
from patina_rtos.specialists import TRANSLATOR, WRITER
from patina_rtos.units import format_duration, format_size


@dataclass(frozen=True)
class Invocation:
    client: str
    server: str
    function: str


@dataclass(frozen=True)
class Reachable:
    what: str
    access: Literal["read", "write", "execute"]
    bytes: int | None  # None: chosen at run time


@dataclass(frozen=True)
class Device:
    name: str
    address: int
    irq: int | None  # the first of `irqs`
    dma: bool
    irqs: list[int]


@dataclass(frozen=True)
class Part:
    name: str
    kind: Literal["application", "system"]
    sources: list[str]
    functions: dict[str, list[str]]  # that it can call, by server
    memory: list[Reachable]
    devices: list[Device]
    can_harm: list[Harm]
    must_trust: list[Harm]
    package: str | None
    libraries: list[str]
    access: dict[str, dict[str, str]]  # its rights in each package that it uses, as a script spells them
    rights: dict[str, str]  # the same for those that the system itself enforces


@dataclass(frozen=True)
class Link:
    """An edge of the graph of applications. One end of a `write` or a `read` is a region."""

    kind: Literal["call", "channel", "starts", "updates", "write", "read", "device"]
    source: str
    target: str
    label: str


@dataclass(frozen=True)
class Unused:
    component: str
    key: str  # of the script, with dots
    right: str
    granted: bool  # False: the composer left it out of the image


@dataclass(frozen=True)
class Authority:
    invocations: list[Invocation]
    links: list[Link]
    parts: list[Part]
    unused: list[Unused]


def _memory(placement: Placement, name: str) -> Iterator[Reachable]:
    layout, graph, system = placement.layout, placement.layout.graph, placement.layout.graph.system
    sizes: dict[tuple[str, int], int] = {}
    for reach in (reach for reach in placement.reaches() if reach.domain == name):
        key = (reach.purpose, reach.access & (WRITE | EXECUTE))
        sizes[key] = sizes.get(key, 0) + reach.bytes
    for (what, access), total in sizes.items():
        yield Reachable(what, "execute" if access & EXECUTE else "write" if access else "read", total)
    own = set(layout.visitor_stacks[name].pieces)
    for other, stacks in layout.visitor_stacks.items():
        if other != name and (shared := own.intersection(stacks.pieces)):
            yield Reachable(f"what {other} left on stacks that both use", "read", sum(map(len, shared)))

    if name in graph.clients_of("capmgr") and layout.quota(name):
        yield Reachable("its quota", "write", layout.quota(name) * layout.board.page_size)
    for region in system.regions.values():
        if name in region.writers + region.readers and graph.calls(name, "capmgr_region_map"):
            yield Reachable(
                f"region {region.name}", "write" if name in region.writers else "read", region.size
            )
    for channel in system.channels.values():
        is_end = name in (channel.sender, channel.receiver) and graph.calls(name, "chanmgr_open")
        if is_end if channel.transport == "shared" else name == "chanmgr":
            size = channel.message_size * channel.depth if channel.message_size and channel.depth else None
            yield Reachable(f"the ring of channel {channel.name}", "write", size)


def _devices(placement: Placement, name: str) -> list[Device]:
    graph = placement.layout.graph
    if name in graph.applications and not graph.calls(name, "capmgr_device_open"):
        return []
    owned = (graph.system.devices[device] for device, driver in graph.devices if driver == name)
    return [
        Device(device.name, device.address, device.irq, device.dma, list(device.irqs)) for device in owned
    ]


def _access(system: System, client: str) -> dict[str, dict[str, str]]:
    return {
        server: {name: instance.package.manifest.access[name].format(value) for name, value in rights.items()}
        for server, component in system.components.items()
        if (instance := component.instance) and (rights := instance.access.get(client))
    }


def _rights(component: Component) -> dict[str, str]:
    flags = {
        "stdin": component.stdin,
        "may_inspect": component.may_inspect,
        "may_reboot": component.may_reboot,
        "sealed": component.sealed,
    }
    rights = {key: "true" for key, is_given in flags.items() if is_given}
    lists = {"may_restart": component.may_restart, "updates": component.updates}
    if slot := component.slot:
        rights["slot"] = f'{{ code = "{format_size(slot.code)}", data = "{format_size(slot.data)}" }}'
    for device, each in component.handlers.items():
        rights[f"handlers.{device}"] = (
            f'{{ cost = {each.cost}, min_interval = "{format_duration(each.min_interval)}" }}'
        )
    return rights | {key: json.dumps(names) for key, names in lists.items() if names}


def _functions(invocations: list[Invocation], client: str) -> dict[str, list[str]]:
    functions: dict[str, list[str]] = {}
    for invocation in (invocation for invocation in invocations if invocation.client == client):
        functions.setdefault(invocation.server, []).append(invocation.function)
    return functions


def _links(placement: Placement, parts: list[Part]) -> Iterator[Link]:
    graph, system = placement.layout.graph, placement.layout.graph.system
    applications = {part.name: part for part in parts if part.kind == "application"}
    for part in applications.values():
        for server in (server for server in part.functions if server in applications):
            yield Link("call", part.name, server, ", ".join(part.functions[server]))
        yield from (Link("updates", part.name, c, "updates") for c in system.components[part.name].updates)
        if graph.calls(part.name, "procmgr_create"):
            yield from (Link("starts", part.name, c, "starts") for c in system.components[part.name].starts)
        yield from (Link("device", part.name, d.name, "DMA" if d.dma else "drives") for d in part.devices)
    for channel in system.channels.values():
        if graph.calls(channel.sender, "chanmgr_open") and graph.calls(channel.receiver, "chanmgr_open"):
            yield Link("channel", channel.sender, channel.receiver, channel.name)
    for region in system.regions.values():
        for name in (name for name in region.writers if graph.calls(name, "capmgr_region_map")):
            yield Link("write", name, region.name, "writes")
        for name in (name for name in region.readers if graph.calls(name, "capmgr_region_map")):
            yield Link("read", region.name, name, "reads")


def _unused(placement: Placement, name: str) -> Iterator[Unused]:
    graph, system = placement.layout.graph, placement.layout.graph.system
    application, component, own = graph.applications[name], system.components[name], f"component.{name}"
    if component.slot:  # It has all its rights, for the code that is to come.
        return
    if component.updates and not graph.calls(name, f"user_{WRITER}_commit"):
        yield from (Unused(name, f"{own}.updates", f"update {c}", granted=False) for c in component.updates)
    if not graph.calls(name, f"user_{TRANSLATOR}_attach"):
        yield from (Unused(name, f"{own}.handlers", f"handle {d}", granted=False) for d in component.handlers)
    for server in (each for each in component.servers if not system.components[each].is_specialist):
        allowed = (entry for entry in application.imports if entry.server == server)
        if uncalled := [entry.function.name for entry in allowed if not graph.calls(name, entry.call)]:
            yield Unused(name, f"{own}.uses", f"call {', '.join(uncalled)} in {server}", granted=False)
    if not graph.calls(name, "capmgr_device_open"):
        yield from (Unused(name, f"{own}.devices", f"drive {d}", granted=False) for d in component.devices)
    if not graph.calls(name, "procmgr_create"):
        yield from (Unused(name, f"{own}.starts", f"start {c}", granted=False) for c in component.starts)
    if component.may_inspect and not graph.can(name, "inspect_components", "inspect_threads"):
        yield Unused(name, f"{own}.may_inspect", "inspect the others", granted=False)
    if not graph.can(name, "restart_components"):
        yield from (
            Unused(name, f"{own}.may_restart", f"restart {c}", granted=False) for c in component.may_restart
        )
    if component.stdin and not graph.can(name, "read_console"):
        yield Unused(name, f"{own}.stdin", "read the console", granted=False)
    if component.may_reboot and not graph.calls(name, "procmgr_reboot"):
        yield Unused(name, f"{own}.may_reboot", "reboot the system", granted=False)
    if component.max_priority > graph.ceiling(name):
        yield Unused(name, f"{own}.max_priority", f"rise to priority {component.max_priority}", granted=False)

    # These are found by name, so an image that can open one can open each that the script gives it.
    constants = b"".join(segment.contents for segment in application.probe.segments)
    channels = (c.name for c in system.channels.values() if name in (c.sender, c.receiver))
    regions = (r.name for r in system.regions.values() if name in r.writers + r.readers)
    for kind, names, opener in (
        ("channel", channels, "chanmgr_open"),
        ("region", regions, "capmgr_region_map"),
    ):
        for other in names:
            if not graph.calls(name, opener):
                yield Unused(name, f"{kind}.{other}", f"open {kind} {other}", granted=False)
            elif other.encode() + b"\0" not in constants:
                yield Unused(name, f"{kind}.{other}", f"open {kind} {other}", granted=True)
    for device in _devices(placement, name):
        if device.name.encode() + b"\0" not in constants:
            yield Unused(name, f"{own}.devices", f"drive {device.name}", granted=True)


def authority_of(placement: Placement) -> Authority:
    graph, system = placement.layout.graph, placement.layout.graph.system
    invocations = list(dict.fromkeys(Invocation(g.holder, *g.invokes) for g in placement.grants if g.invokes))
    all_harms = harms(graph)

    def part(name: str) -> Part:
        folder, component = system.script.parent, system.components.get(name)
        sources = (
            (s.relative_to(folder) if s.is_relative_to(folder) else s for s in component.sources)
            if component
            else ()
        )
        return Part(
            name,
            "application" if component and not component.is_specialist else "system",
            list(map(str, sources)),
            _functions(invocations, name),
            [Reachable("all memory", "write", None)] if name == "kernel" else list(_memory(placement, name)),
            _devices(placement, name),
            [harm for harm in all_harms if harm.attacker == name],
            [harm for harm in all_harms if harm.victim == name],
            component.instance.package.name if component and component.instance else None,
            [library.name for library in system.libraries_of(component)] if component else [],
            _access(system, name),
            _rights(component) if component else {},
        )

    parts = [part(name) for name in (*system.components, *graph.parts, "kernel")]
    unused = [right for name in system.components for right in _unused(placement, name)]
    return Authority(invocations, list(_links(placement, parts)), parts, unused)


def authority_findings(placement: Placement, authority: Authority) -> Iterator[Finding]:
    system = placement.layout.graph.system
    for part in authority.parts:
        for device in (device for device in part.devices if device.dma):
            message = f"{quote(part.name)} drives {device.name}, a DMA master, and so can reach all memory"
            yield Finding(
                "warning", "authority", str(system.where("component", part.name, "devices")), message
            )
    for unused in authority.unused:
        where, subject = (
            str(system.where(*unused.key.split("."))),
            f"{quote(unused.component)} may {unused.right}",
        )
        if unused.granted:
            yield Finding("warning", "authority", where, f"{subject}, but its image never names it")
        else:
            yield Finding("note", "authority", where, f"{subject}, but never does, so it gets no capability")
