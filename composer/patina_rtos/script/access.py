"""The rights that a script gives each client in the packages that it uses."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from patina_rtos import limits
from patina_rtos.diagnostics import quote, suggest
from patina_rtos.model import Component, Instance, System
from patina_rtos.package.manifest import Package, c_name
from patina_rtos.package.settings import CLIENT, Scalar, Value
from patina_rtos.script.draft import Draft
from patina_rtos.script.instances import Given, read_settings
from patina_rtos.tables import dotted


def grant_access(draft: Draft, system: System) -> System:
    components = dict(system.components)
    for component in system.components.values():
        _check_servers(draft, system, component)
    for server, component in system.components.items():
        if not (instance := component.instance):
            continue
        clients = (name for name, client in system.components.items() if server in client.servers)
        given = {client: _given(draft, client, server, instance.package) for client in clients}
        access = {}
        for client, rights in given.items():
            table = ("component", client, "access", server)
            pins = instance.driver.pins if instance.driver else None
            held = read_settings(draft, system.board, "right", instance.package, rights, table, pins)
            access[client] = {name: client if value == CLIENT else value for name, value in held.items()}
            macros = dict(_label_macros(instance.package, rights, system.board.labels))
            components[client] = replace(components[client], defines={**components[client].defines, **macros})
        instance = replace(instance, access=access)
        components[server] = _with_room(draft, system, components[server], instance)
        _check_exclusive(draft, server, instance, given)
    return replace(system, components=components)


def _with_room(draft: Draft, system: System, server: Component, instance: Instance) -> Component:
    """So that each client can use all that it was given, whatever the others do."""
    own, memory = server.limits, server.memory
    for name, right in instance.package.manifest.access.items():
        if needs := right.each_needs:
            units = instance.total(name)
            own = replace(
                own, locks=own.locks + units * needs.locks, channels=own.channels + units * needs.channels
            )
            memory += units * needs.pages * system.board.page_size
            if max(own.locks, own.channels) > limits.OBJECTS_PER_COMPONENT:
                message = f"the clients of {quote(server.name)} have {units} {name} in all"
                draft.refuse(("component", server.name), f"{message}, which is more than its limits can hold")
    return replace(server, instance=instance, limits=own, memory=memory)


def _serves_pins(package: Package) -> bool:
    return any(right.element == "pin" for right in package.manifest.access.values())


def _given(draft: Draft, client: str, server: str, package: Package) -> dict[str, Given]:
    table, key = draft.components[client], ("component", client)
    given = {
        name: Given((*key, "access", server, name), v) for name, v in table.access.get(server, {}).items()
    }
    for name, written in table.pins.items() if _serves_pins(package) else ():
        if name in given:
            message = f"pins.{name} is another spelling of {dotted(given[name].key[2:])}"
            draft.refuse((*key, "pins", name), message, "give one of them")
        given[name] = Given((*key, "pins", name), written)
    return given


def _check_servers(draft: Draft, system: System, client: Component) -> None:
    table, key = draft.components[client.name], ("component", client.name)

    def is_understood(server: str) -> bool:
        """Otherwise it has a mistake of its own, and may well be what the client takes it for."""
        written = draft.section("component").get(server)
        return server in system.components and (
            bool(system.components[server].instance) or {"package", "driver"}.isdisjoint(written or ())
        )

    if draft.is_wrong(*key, "uses"):
        return
    for server in table.access:
        if server not in client.servers:
            hint = "add it to `uses`" if server in draft.components else suggest(server, client.servers)
            draft.refuse(
                (*key, "access", server), f"access: {quote(client.name)} does not use {quote(server)}", hint
            )
        elif is_understood(server) and not system.components[server].instance:
            draft.refuse(
                (*key, "access", server), f"access: {quote(server)} is no package, so it defines no rights"
            )
    if any(table.pins.values()) and all(map(is_understood, client.servers)):
        instances = (system.components[server].instance for server in client.servers)
        if not any(instance and _serves_pins(instance.package) for instance in instances):
            draft.refuse((*key, "pins"), f"pins: {quote(client.name)} uses no package that serves pins")


def _label_macros(
    package: Package, given: Mapping[str, Given], labels: Mapping[str, int]
) -> Iterator[tuple[str, str]]:
    for name, right in package.manifest.access.items():
        if right.element == "pin" and right.macro_prefix and name in given:
            written = given[name].written
            for label in written if isinstance(written, list) else [written]:
                if isinstance(label, str) and label in labels:
                    yield f"{right.macro_prefix}{c_name(label).upper()}", str(labels[label])


def _check_exclusive(
    draft: Draft, server: str, instance: Instance, given: Mapping[str, Mapping[str, Given]]
) -> None:
    for name, right in instance.package.manifest.access.items():
        holders: dict[Scalar, str] = {}
        for client, rights in instance.access.items() if right.exclusive else ():
            value: Value = rights.get(name, ())
            key = (
                given[client][name].key
                if name in given[client]
                else ("component", client, "access", server, name)
            )
            for index, entry in enumerate(value if isinstance(value, tuple) else [value]):
                if (holder := holders.setdefault(entry, client)) != client:
                    message = f"{dotted(key[2:])}: {quote(holder)} already has {right.format(entry)}"
                    draft.refuse((*key, index), message, f"only one client may have each in {quote(name)}")
