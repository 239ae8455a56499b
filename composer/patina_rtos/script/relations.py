"""Checks between keys and between tables that hold on any board."""

from collections.abc import Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from patina_rtos.diagnostics import Diagnostic, quote, suggest
from patina_rtos.document import Key
from patina_rtos.managers import RESERVED_NAMES
from patina_rtos.model import Use
from patina_rtos.script.draft import Draft
from patina_rtos.script.schema import EVERY_COMPONENT
from patina_rtos.units import format_duration


def check_relations(draft: Draft) -> Iterator[Diagnostic]:
    components = draft.components.items()
    yield from _check_components_exist(draft)
    yield from _check_references(draft)
    yield from _check_cycles(draft, "uses", {name: _servers(table.uses) for name, table in components})
    yield from _check_cycles(draft, "starts", {name: table.starts for name, table in components})
    yield from _check_started(draft)
    yield from _check_scheduling(draft)
    yield from _check_stdin(draft)
    yield from _check_together(draft, "component", "budget", "period")
    yield from _check_together(draft, "channel", "message_size", "depth")
    yield from _check_regions(draft)
    yield from _check_tasks(draft)


def _servers(uses: Sequence[str]) -> list[str]:
    return [Use.parse(use).server for use in uses]


def _check_components_exist(draft: Draft) -> Iterator[Diagnostic]:
    """With one component and no cycle in `starts`, something starts at boot."""
    names = draft.section("component")
    if not names:
        message = "the script has no component, so nothing could start"
        yield draft.mistake((), message, "add a [component.NAME] table with its sources")
    for name in RESERVED_NAMES.intersection(names):
        message = f"the name {quote(name)} is reserved for a part of the system"
        yield draft.mistake(("component", name), message, "give the component another name")


def _references(draft: Draft) -> Iterator[tuple[Key, str, str]]:
    """Every mention of a component: its position, the key's name, and the component's."""

    def each(kind: str, table: str, key: str, names: Sequence[str]) -> Iterator[tuple[Key, str, str]]:
        return (((kind, table, key, index), key, name) for index, name in enumerate(names))

    if draft.system.exit_with:
        yield ("system", "exit_with"), "exit_with", draft.system.exit_with
    for name, component in draft.components.items():
        yield from each("component", name, "uses", _servers(component.uses))
        yield from each("component", name, "starts", component.starts)
        yield from each("component", name, "updates", component.updates)
        restarted = each("component", name, "may_restart", component.may_restart)
        yield from (mention for mention in restarted if mention[2] != EVERY_COMPONENT)
    for name, channel in draft.channels.items():
        yield from each("channel", name, "from", [channel.sender])
        yield from each("channel", name, "to", [channel.receiver])
    for name, region in draft.regions.items():
        yield from each("region", name, "write", region.write)
        yield from each("region", name, "read", region.read)
    for name, task in draft.tasks.items():
        yield from each("task", name, "component", [task.component])


def _check_references(draft: Draft) -> Iterator[Diagnostic]:
    components = draft.section("component")
    for position, key, name in _references(draft):
        if name in components:
            continue
        if name in RESERVED_NAMES:
            hint = "a script names applications only, and the composer adds the managers that they call"
            yield draft.mistake(position, f"{key}: {quote(name)} is a part of the system", hint)
        else:
            yield draft.mistake(
                position, f"{key}: unknown component {quote(name)}", suggest(name, components)
            )


def _check_cycles(draft: Draft, key: str, edges: Mapping[str, Sequence[str]]) -> Iterator[Diagnostic]:
    """Each cycle is cut once it is reported, so that separate cycles all show."""
    graph = {name: [target for target in dict.fromkeys(edges[name]) if target in edges] for name in edges}
    while cycle := _find_cycle(graph):
        position = ("component", cycle[0], key, edges[cycle[0]].index(cycle[1]))
        yield draft.mistake(position, f"{key} forms a cycle: {' -> '.join(cycle)}")
        graph[cycle[0]] = []


def _find_cycle(graph: Mapping[str, Sequence[str]]) -> list[str]:
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []


def _check_started(draft: Draft) -> Iterator[Diagnostic]:
    """A component that another starts may have many runs or none, so its end is not the system's."""
    starters = {child: name for name, table in draft.components.items() for child in table.starts}
    for position, key, name in _references(draft):
        if key == "exit_with" and name in starters and name in draft.components:
            message = (
                f"{key}: {quote(name)} does not run from boot, because {quote(starters[name])} starts it"
            )
            yield draft.mistake(position, message)


def _check_scheduling(draft: Draft) -> Iterator[Diagnostic]:
    for name, table in draft.components.items():
        key = ("component", name)
        if (
            table.max_priority
            and table.max_priority < table.priority
            and not draft.is_wrong(*key, "priority")
        ):
            message = (
                f"max_priority = {table.max_priority} is below the component's priority of {table.priority}"
            )
            yield draft.mistake((*key, "max_priority"), message)
        if table.budget and table.period and table.budget > table.period:
            budget, period = format_duration(table.budget), format_duration(table.period)
            yield draft.mistake((*key, "budget"), f"budget = {budget} is longer than the period of {period}")


def _check_stdin(draft: Draft) -> Iterator[Diagnostic]:
    readers = [name for name, table in draft.components.items() if table.stdin]
    for name in readers[1:]:
        message = f"stdin: {quote(readers[0])} already reads the console's input"
        yield draft.mistake(("component", name, "stdin"), message, "one component at most can have it")


def _check_together(draft: Draft, kind: str, first: str, second: str) -> Iterator[Diagnostic]:
    for name, written in draft.section(kind).items():
        keys = set(written) if isinstance(written, dict) else set()
        if kind == "component" and name in draft.components:  # It may have one from its package.
            keys |= draft.components[name].model_fields_set
        for present, absent in ((first, second), (second, first)):
            if present in keys and absent not in keys:
                message = f"{kind} {quote(name)} has {present} but no {absent}"
                yield draft.mistake((kind, name, present), message, "give both or neither")


def _check_regions(draft: Draft) -> Iterator[Diagnostic]:
    for name, region in draft.regions.items():
        key = ("region", name)
        if region.write or any(draft.is_wrong(*key, part) for part in ("write", "read", "size")):
            continue
        if not region.read:
            yield draft.mistake(key, f"region {quote(name)} names no component in write or read")
        elif region.size is None:
            yield draft.mistake(
                key, f"region {quote(name)} has no size, and no component in write to create it"
            )


def _check_tasks(draft: Draft) -> Iterator[Diagnostic]:
    for name, task in draft.tasks.items():
        for key, limit in (("deadline", "period"), ("critical_section", "wcet")):
            value, most = getattr(task, key), getattr(task, limit)
            if value and value > most:
                message = (
                    f"{key} = {format_duration(value)} is longer than the {limit} of {format_duration(most)}"
                )
                yield draft.mistake(("task", name, key), message)
        owner = draft.components.get(task.component)
        if not owner or any(
            draft.is_wrong("component", task.component, k) for k in ("priority", "max_priority")
        ):
            continue
        ceiling = owner.max_priority or owner.priority
        if task.priority and task.priority > ceiling:
            message = (
                f"priority = {task.priority} is above the max_priority of {quote(task.component)}, {ceiling}"
            )
            yield draft.mistake(("task", name, "priority"), message)
