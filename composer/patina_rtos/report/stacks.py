"""The deepest stack of each entry point, against the stack that the image gives it."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from patina_rtos.compose import Image
from patina_rtos.compose.callgraph import Function, deepest, read_call_graph
from patina_rtos.compose.depth import Step
from patina_rtos.compose.entries import CLIENT_ENDED, INIT, SCHEDULER_ENTRY, THREAD_ENTRY
from patina_rtos.compose.placement import Placement
from patina_rtos.compose.stubs import ENTRY_PREFIX
from patina_rtos.demangle import demangle
from patina_rtos.diagnostics import Diagnostic, quote
from patina_rtos.model import System
from patina_rtos.report.calls import Calls
from patina_rtos.report.findings import Finding
from patina_rtos.report.sources import Sources
from patina_rtos.report.statements import Statement

_MOST_NAMED = 4
_USERS_NAMES = {INIT: "patina_init", CLIENT_ENDED: "patina_client_ended"}


@dataclass(frozen=True)
class Stack:
    component: str
    entry: str
    kind: Literal["main", "thread", "call"]
    available: int  # for a thread, if its creator asks for no other size
    depth: int | None  # None: unknown
    at_least: int  # along direct calls alone
    reason: str | None  # why the depth is unknown
    path: tuple[Step, ...]  # of `depth` if that is known and no overflow is proven, else of `at_least`
    verdict: Literal["fits", "unknown", "may overflow", "overflows"]
    rests_on: list[Statement]  # what the script states, and nothing checks
    settled_by: list[str]  # the statements that an unknown depth lacks


@dataclass(frozen=True)
class PartStacks:
    stacks: list[Stack]
    statements: list[Statement]
    mistakes: list[Diagnostic]  # in the statements


@dataclass(frozen=True)
class _Entry:
    name: str
    kind: Literal["main", "thread", "call"]
    root: int
    available: int
    thread_entry: int | None = None


def _entries(plan: Placement, name: str, functions: Mapping[int, Function]) -> Iterator[_Entry]:
    """All but those of created threads."""
    layout = plan.layout
    application, home = layout.graph.applications.get(name), layout.home_stacks[name].room
    granted = {grant.invokes[1] for grant in plan.grants if grant.invokes and grant.invokes[0] == name}
    for address, function in functions.items():
        served = function.name.removeprefix(ENTRY_PREFIX)
        if function.name == THREAD_ENTRY and (not application or application.has_own_main):
            yield _Entry("main", "main", address, home)
        elif function.name == SCHEDULER_ENTRY and not application:
            yield _Entry("interrupt", "call", address, home)
        elif served != function.name and (served != CLIENT_ENDED or served in granted):
            room = home if name == "sched" else layout.visitor_stacks[name].room
            yield _Entry(_USERS_NAMES.get(served, served), "call", address, room)


def _thread_entries(
    plan: Placement, name: str, functions: Mapping[int, Function], calls: Calls
) -> Iterator[_Entry]:
    linked = plan.linked[name]
    if "patina_thread_create" not in linked.symbols:
        return
    room = plan.layout.thread_stack(name) - linked.tls.reserve - plan.layout.exception_bytes
    for address in calls.pointers.thread_entries:
        yield _Entry(functions[address].name, "thread", linked.symbols[THREAD_ENTRY], room, address)


def _read_functions(elf: Path) -> dict[int, Function]:
    functions = read_call_graph(elf)
    names = demangle(function.name for function in functions.values())
    return {address: replace(function, name=names[function.name]) for address, function in functions.items()}


def _stack(name: str, sources: Sources, entry: _Entry, calls: Calls | None) -> Stack:
    least = deepest(sources.functions, entry.thread_entry or entry.root)
    most, rests_on = calls.deepest(entry.root, entry.thread_entry) if calls else (least, [])
    stack = Stack(
        name,
        entry.name,
        entry.kind,
        entry.available,
        most.bytes,
        least.bytes,
        None,
        most.path,
        "fits",
        rests_on,
        [],
    )
    if most.doubt:
        remedies = [calls.remedy(doubt) if calls else None for doubt in most.doubts]
        doubt = most.doubts[remedies.index(None)] if None in remedies else most.doubt  # the hardest to settle
        reason = f"{doubt} at {sources.lines[doubt.site]}" if doubt.site in sources.lines else str(doubt)
        wanted = [] if None in remedies else list(dict.fromkeys(filter(None, remedies)))
        stack = replace(
            stack, depth=None, reason=reason, path=least.path, verdict="unknown", settled_by=wanted
        )
    if least.bytes > entry.available and entry.kind != "thread":
        return replace(stack, path=least.path, verdict="overflows")
    return replace(stack, verdict="may overflow") if most.bytes > entry.available else stack


def stacks_of(plan: Placement, name: str, elf: Path) -> PartStacks:
    sources, system = Sources(elf, _read_functions(elf)), plan.layout.graph.system
    calls = Calls(plan, name, sources) if name in system.components else None
    entries = list(_entries(plan, name, sources.functions))
    entries += _thread_entries(plan, name, sources.functions, calls) if calls else ()
    entries.sort(key=lambda entry: ("main", "thread", "call").index(entry.kind))
    stacks = [_stack(name, sources, entry, calls) for entry in entries]
    return (
        PartStacks(stacks, calls.statements.all, calls.statements.mistakes)
        if calls
        else PartStacks(stacks, [], [])
    )


def _largest_frame(path: tuple[Step, ...]) -> str:
    largest = max(path, key=lambda step: step.bytes)
    if largest.times > 1:
        return f"the {largest.times} frames of {largest.function} take {largest.bytes} bytes"
    return f"the largest frame is that of {largest.function}, {largest.bytes} bytes"


def _overflow(name: str, entry: str, available: int, depth: int, path: tuple[Step, ...]) -> str:
    return (
        f"stack overflow in {quote(name)}: {entry} needs at least {depth} bytes and has {available}; "
        f"{_largest_frame(path)}; raise `stack`"
    )


def _listing(words: Iterable[str]) -> str:
    named = list(words)
    return ", ".join(named[:_MOST_NAMED]) + f" and {len(named) - _MOST_NAMED} more" * (
        len(named) > _MOST_NAMED
    )


def _unknown_findings(system: System, stacks: list[Stack]) -> Iterator[Finding]:
    """Entries that are unknown for one reason share a finding."""
    alike: dict[tuple[str, str, tuple[str, ...]], list[str]] = {}
    for stack in stacks:
        if stack.reason:
            alike.setdefault((stack.component, stack.reason, tuple(stack.settled_by)), []).append(stack.entry)
    for (name, reason, wanted), entries in alike.items():
        remedy = (
            f"state {_listing(f'`{line}`' for line in wanted)}" if wanted else "no statement can settle that"
        )
        message = f"the stack of {_listing(entries)} in {quote(name)} is unknown: {reason}; {remedy}"
        yield Finding("warning", "stacks", str(system.where("component", name)), message)


def stack_findings(system: System, part: PartStacks) -> Iterator[Finding]:
    yield from _unknown_findings(system, part.stacks)
    for statement in part.statements:
        if not any(statement in stack.rests_on for stack in part.stacks):
            yield Finding("note", "stacks", statement.where, f"no figure needs `{statement.text}`")
    for stack in part.stacks:
        where = str(system.where("component", stack.component, "stack"))
        if stack.verdict == "overflows":
            message = _overflow(stack.component, stack.entry, stack.available, stack.at_least, stack.path)
            yield Finding("error", "stacks", where, message)
        elif stack.verdict == "may overflow":
            unless = ", unless its creator sets stack_size" * (stack.kind == "thread")
            message = (
                f"{stack.entry} in {quote(stack.component)} may need more than its {stack.available} bytes"
            )
            yield Finding(
                "warning", "stacks", where, f"{message} of stack{unless}; {_largest_frame(stack.path)}"
            )


def _proven_overflows(
    name: str, functions: Mapping[int, Function], entries: Iterable[_Entry]
) -> Iterator[str]:
    for entry in entries:
        least = deepest(functions, entry.root)
        if least.bytes > entry.available:
            yield _overflow(name, entry.name, entry.available, least.bytes, least.path)


def _overflows_in_image(image: Image, name: str) -> Iterator[str]:
    functions = _read_functions(image.parts[name])
    return _proven_overflows(name, functions, _entries(image.plan, name, functions))


def overflows_in(name: str, elf: Path, main_room: int, call_room: int) -> Iterator[str]:
    """For an update, whose stacks are those of its slot."""
    functions, entries = _read_functions(elf), []
    for address, function in functions.items():
        if function.name == THREAD_ENTRY:
            entries.append(_Entry("main", "main", address, main_room))
        elif (served := function.name.removeprefix(ENTRY_PREFIX)) != function.name:
            entries.append(_Entry(_USERS_NAMES.get(served, served), "call", address, call_room))
    return _proven_overflows(name, functions, entries)


def overflow_warnings(image: Image) -> Iterator[Finding]:
    """For `build`: reads only the applications that have changed since the last one."""
    layout, record = image.plan.layout, image.elf.parent / "work" / "overflows.json"
    try:
        before = json.loads(record.read_bytes())
    except (OSError, ValueError):
        before = {}
    after: dict[str, list[str]] = {}
    for name in layout.graph.applications:
        rooms = f"{name} {layout.home_stacks[name].room} {layout.visitor_stacks[name].room}"
        key = hashlib.sha256(rooms.encode() + image.parts[name].read_bytes()).hexdigest()
        after[key] = before[key] if key in before else list(_overflows_in_image(image, name))
        where = str(layout.graph.system.where("component", name, "stack"))
        yield from (Finding("warning", "stacks", where, message) for message in after[key])
    record.write_text(json.dumps(after), encoding="utf-8")
