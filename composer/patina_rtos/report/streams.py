"""Which callbacks a call of stdio can lead to.

picolibc calls a stream's functions through pointers, and one of those may well use another stream. To
tell that from a recursion, a function is analysed once for each stream that it can be given.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from patina_rtos.compose.callgraph import Call, Function, Memory
from patina_rtos.compose.linked import Linked
from patina_rtos.paths import SOURCE_ROOT
from patina_rtos.report.registers import ARGUMENTS, Argument, State, stored_to, trace_registers
from patina_rtos.report.sources import THUMB, Sources


class Callback(NamedTuple):
    role: str
    address: int


#: None may be any stream.
Stream = frozenset[Callback] | None
#: What a function is given in each register of ARGUMENTS. For one of stdio, they are all its own stream.
Given = tuple[Stream, ...]
NOTHING_KNOWN: Given = (None,) * len(ARGUMENTS)

_FILE = "*__file"
#: Offsets in a FILE, and in the larger structures that begin with one.
_SLOTS = {4: "put", 8: "get", 12: "flush"}
_FURTHER_SLOTS = {16: "close", 20: "control", 24: "control"}
_FILE_BYTES, _BUFFERED_FILE_BYTES = 16, 80
_ROLES = frozenset({*_SLOTS.values(), *_FURTHER_SLOTS.values()})
#: The source files of stdio that call each. Any other file may call them all.
_CALLED_IN = {
    "put": "printf|put|write",
    "get": "get|read|scanf",
    "flush": "flush|close|fdevopen",
    "close": "close",
    "control": "seek|tell|vbuf",
}
#: The files of lib/libc that call a stream's functions, and the file of stdio that each stands in for.
_MENDS = {
    SOURCE_ROOT / "lib/libc/fallback/buffered.c": "bufio",
    SOURCE_ROOT / "lib/libc/replace/streams.c": "fseek",
}


class Streams:
    def __init__(self, linked: Linked, sources: Sources, taken: set[int]) -> None:
        """`taken`: the functions that a pointer can name."""
        self._linked, self._sources, self._functions, self._taken = linked, sources, sources.functions, taken
        self._memory = Memory(linked.path)
        self._states: dict[int, dict[int, State]] = {}
        self._any = frozenset(Callback(role, at) for at in taken for role in self._roles(at))
        self._callbacks = {callback.address for callback in self._any}

    def is_stdio(self, address: int) -> bool:
        origin = self._sources.origin(address)
        return origin.in_picolibc and origin.file is not None and origin.file.parent.name == "tinystdio"

    def calls_streams(self, address: int) -> bool:
        return self.is_stdio(address) or self._sources.origin(address).file in _MENDS

    def targets(self, caller: Function, given: Given) -> dict[int, Given] | None:
        """Of a call through a pointer in stdio. None if they are unknown."""
        file = self._sources.origin(caller.address).file
        stem = _MENDS.get(file, file.stem) if file else ""
        if stem.endswith("_s"):  # These also call the program's handler of violations.
            return None
        if "bufio" in stem:
            return None if self._backends is None else dict.fromkeys(self._backends, NOTHING_KNOWN)
        roles = {role for role, pattern in _CALLED_IN.items() if re.search(pattern, stem)} or _ROLES
        callbacks = self._any if given[0] is None else given[0]
        return {callback.address: given for callback in callbacks if callback.role in roles}

    def passed(self, caller: Function, given: Given, call: Call, callee: int) -> Given:
        if callee not in self._leads_to_stdio:
            return NOTHING_KNOWN
        if caller.is_veneer:
            return self._entering(callee, given, None)
        if not self.is_stdio(caller.address):
            return self._entering(callee, self._arguments(caller, given, call), None)
        if not self.is_stdio(callee):
            return NOTHING_KNOWN
        arguments = given
        if self._named_streams(caller):  # A buffered stdin flushes stdout, for one.
            arguments = tuple(stream or given[0] for stream in self._arguments(caller, given, call))
        return self._entering(callee, arguments, given[0])

    def _entering(self, callee: int, arguments: Given, inherited: Stream) -> Given:
        """A function of stdio works on the stream that it is given, else on the one that it names or
        makes, as printf and snprintf do, and else on its caller's."""
        if not self.is_stdio(callee):
            return arguments
        function, parameters = self._functions[callee], self._sources.parameters(callee) or []
        if _FILE in parameters:
            position, is_copy = parameters.index(_FILE), "." in function.name  # which has other parameters
            stream = inherited if is_copy or position >= len(arguments) else arguments[position]
        else:
            own = {constant & ~THUMB for constant in function.constants}
            made = frozenset(callback for callback in self._any if callback.address in own)
            named = [self._stream_at(address) for address in self._named_streams(function)]
            stream = _union([made, *named]) if made or named else inherited
        return (stream,) * len(ARGUMENTS)

    def _arguments(self, caller: Function, given: Given, call: Call) -> Given:
        def stream_in(value: int | Argument) -> Stream:
            return given[value.position] if isinstance(value, Argument) else self._stream_at(value)

        state = self._states_of(caller).get(call.site, {})
        return tuple(_union([*map(stream_in, state[r])]) if r in state else None for r in ARGUMENTS)

    def _roles(self, address: int) -> frozenset[str]:
        """Those that its type allows."""
        parameters, name = self._sources.parameters(address), self._functions[address].name
        if parameters is None:
            return _ROLES
        if self.is_stdio(address) and name in self._linked.symbols and not name.startswith("_"):
            return frozenset()  # fputc and fflush look like callbacks.
        if parameters == [_FILE]:
            alike = frozenset({"get", "flush", "close"})
            is_ours = self.is_stdio(address) or self._sources.origin(address).in_patina
            return frozenset(role for role in alike if is_ours and role in name) or alike
        if parameters[1:] == [_FILE]:
            return frozenset({"put"})
        return frozenset({"control"} if parameters[:1] == [_FILE] else ())

    def _initial(self, address: int) -> frozenset[Callback]:
        """The callbacks of a stream with an initialiser. Empty if there is none at the address."""
        slots = {at: self._memory.word_at(address + at) & ~THUMB for at in _SLOTS | _FURTHER_SLOTS}
        own = frozenset(Callback(role, slots[at]) for at, role in _SLOTS.items() if slots[at])
        if not own or any(callback.address not in self._taken for callback in own):
            return frozenset()
        return own | {Callback(role, slots[at]) for at, role in _FURTHER_SLOTS.items()} & self._any

    def _stream_at(self, address: int) -> Stream:
        initial = self._initial(address)
        is_changed = initial and not self._stores.isdisjoint(range(address, address + _FILE_BYTES))
        return None if is_changed or not initial else initial

    def _named_streams(self, function: Function) -> list[int]:
        """Also through a pointer such as stdout, which gives 0 if it can change."""
        standard = {self._linked.symbols.get(name) for name in ("stdin", "stdout", "stderr")}
        return [
            self._memory.constant_at(constant) or 0 if constant in standard else constant
            for constant in function.constants
            if constant in standard or self._initial(constant)
        ]

    def _states_of(self, function: Function) -> dict[int, State]:
        if function.address not in self._states:
            self._states[function.address] = trace_registers(function.code, self._memory)
        return self._states[function.address]

    @cached_property
    def _stores(self) -> set[int]:
        """Where the program may be giving a stream other callbacks."""
        suspects = (
            function
            for function in self._functions.values()
            if not self._sources.origin(function.address).in_picolibc
            if self._named_streams(function) or self._callbacks & {c & ~THUMB for c in function.constants}
        )
        return {address for f in suspects for address in stored_to(f.code, self._states_of(f))}

    @cached_property
    def _leads_to_stdio(self) -> set[int]:
        callers: dict[int | None, list[int]] = {}
        for function in self._functions.values():
            for call in function.calls:
                callers.setdefault(call.target, []).append(function.address)
        found, fresh = set[int](), set(filter(self.is_stdio, self._functions))
        while fresh:
            found |= fresh
            fresh = {caller for callee in fresh for caller in callers.get(callee, ())} - found
        return found

    @cached_property
    def _backends(self) -> set[int] | None:
        """All buffered streams' read, write, lseek and close. None if code other than fdopen sets any."""
        puts = {at for at in self._callbacks if self._functions[at].name.endswith("__bufio_put")}
        words = [word for at in self._holders_of(puts) for word in self._words(at, _BUFFERED_FILE_BYTES)]
        for function in self._functions.values():
            if puts & (constants := {c & ~THUMB for c in function.constants}):
                if function.name != "fdopen":
                    return None
                words += constants
        return self._taken.intersection(words) - self._callbacks

    def _holders_of(self, functions: set[int]) -> Iterator[int]:
        for segment in self._linked.segments[1:]:
            words = self._words(segment.address, len(segment.contents))
            yield from (segment.address + 4 * index for index, word in enumerate(words) if word in functions)

    def _words(self, start: int, size: int) -> list[int]:
        return [self._memory.word_at(address) & ~THUMB for address in range(start, start + size, 4)]


def _union(streams: list[Stream]) -> Stream:
    return None if None in streams else frozenset().union(*filter(None, streams))
