"""The deepest stack of each entry point, against the stack that the image gives it."""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from patina_rtos.build import Image
from patina_rtos.build.callgraph import Call, Function, Step, deepest, read_call_graph
from patina_rtos.build.linked import THREAD_ENTRY
from patina_rtos.build.parts import CLIENT_ENDED, INIT, SCHEDULER_ENTRY
from patina_rtos.build.stubs import ENTRY_PREFIX
from patina_rtos.diagnostics import Where, quote
from patina_rtos.report.findings import Finding
from patina_rtos.report.pointers import THREAD_BEGIN, Pointers, locate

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


@dataclass(frozen=True)
class _Entry:
    name: str
    kind: Literal["main", "thread", "call"]
    root: int
    available: int
    thread_entry: int | None = None


def _entries(image: Image, name: str, functions: Mapping[int, Function]) -> Iterator[_Entry]:
    """All but those of created threads."""
    layout = image.plan.layout
    application, home = layout.graph.applications.get(name), layout.home_stacks[name].room
    granted = {grant.invokes[1] for grant in image.plan.grants if grant.invokes and grant.invokes[0] == name}
    for address, function in functions.items():
        served = function.name.removeprefix(ENTRY_PREFIX)
        if function.name == THREAD_ENTRY and (not application or application.has_main):
            yield _Entry("main", "main", address, home)
        elif function.name == SCHEDULER_ENTRY and not application:
            yield _Entry("interrupt", "call", address, home)
        elif served != function.name and (served != CLIENT_ENDED or served in granted):
            room = home if name == "sched" else layout.visitor_stacks[name].room
            yield _Entry(_USERS_NAMES.get(served, served), "call", address, room)


def _thread_entries(
    image: Image, name: str, functions: Mapping[int, Function], pointers: Pointers
) -> Iterator[_Entry]:
    linked = image.plan.linked[name]
    if "patina_thread_create" not in linked.symbols:
        return
    room = image.plan.layout.thread_stack(name) - linked.tls.reserve - image.plan.layout.exception_bytes
    for address in pointers.thread_entries:
        yield _Entry(functions[address].name, "thread", linked.symbols[THREAD_ENTRY], room, address)


def _stack(
    name: str, elf: Path, functions: Mapping[int, Function], entry: _Entry, pointers: Pointers | None
) -> Stack:
    def possible(caller: Function, call: Call) -> set[int] | None:
        if call.target is None:
            return pointers.targets(caller, entry.thread_entry) if pointers else None
        only_on_main = caller.name == THREAD_BEGIN and functions[call.target].name in ("main", "exit")
        return set() if entry.thread_entry and only_on_main else {call.target}

    least = deepest(functions, entry.thread_entry or entry.root)
    most = deepest(functions, entry.root, possible)
    stack = Stack(
        name, entry.name, entry.kind, entry.available, most.bytes, least.bytes, None, most.path, "fits"
    )
    if most.doubt:
        reason, address = most.doubt
        if where := locate(elf, [address]).get(address):
            reason += (
                f" at {where if os.path.isfile(where.file) else Where(Path(where.file.name), where.line)}"
            )
        stack = replace(stack, depth=None, reason=reason, path=least.path, verdict="unknown")
    if least.bytes > entry.available and entry.kind != "thread":
        return replace(stack, path=least.path, verdict="overflows")
    return replace(stack, verdict="may overflow") if most.bytes > entry.available else stack


def stacks_of(image: Image, name: str) -> list[Stack]:
    elf = image.parts[name]
    functions, pointers = read_call_graph(elf), None
    entries = list(_entries(image, name, functions))
    if name in image.plan.layout.graph.applications:
        pointers = Pointers(image.plan.linked[name], functions)
        entries += _thread_entries(image, name, functions, pointers)
    entries.sort(key=lambda entry: ("main", "thread", "call").index(entry.kind))
    return [_stack(name, elf, functions, entry, pointers) for entry in entries]


def _largest_frame(path: tuple[Step, ...]) -> str:
    largest = max(path, key=lambda step: step.bytes)
    return f"the largest frame is that of {largest.function}, {largest.bytes} bytes"


def _overflow(name: str, entry: str, available: int, depth: int, path: tuple[Step, ...]) -> str:
    return (
        f"stack overflow in {quote(name)}: {entry} needs at least {depth} bytes and has {available}; "
        f"{_largest_frame(path)}; raise `stack`"
    )


def stack_findings(image: Image, stacks: list[Stack]) -> Iterator[Finding]:
    for stack in stacks:
        where = str(image.plan.layout.graph.system.where("component", stack.component, "stack"))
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


def _proven_overflows(image: Image, name: str) -> Iterator[str]:
    functions = read_call_graph(image.parts[name])
    for entry in _entries(image, name, functions):
        least = deepest(functions, entry.root)
        if least.bytes > entry.available:
            yield _overflow(name, entry.name, entry.available, least.bytes, least.path)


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
        after[key] = before[key] if key in before else list(_proven_overflows(image, name))
        where = str(layout.graph.system.where("component", name, "stack"))
        yield from (Finding("warning", "stacks", where, message) for message in after[key])
    record.write_text(json.dumps(after), encoding="utf-8")
