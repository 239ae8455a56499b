"""Where the calls through pointers in Patina's own library can go."""

import re
import struct
from collections.abc import Mapping
from functools import cache
from itertools import pairwise

from patina_rtos.compose.callgraph import Function
from patina_rtos.compose.linked import Linked, Segment
from patina_rtos.paths import SOURCE_ROOT
from patina_rtos.report.sources import THUMB, Sources

#: In lib/: where every thread begins, and what calls a created thread's entry.
THREAD_BEGIN, RUN_THREAD = "thread_begin", "run_thread"

_LIBRARY = SOURCE_ROOT / "lib"
_REPLACEMENTS = (_LIBRARY / "libc/replace", _LIBRARY / "libc/fallback")


@cache
def _hook_names() -> frozenset[str]:
    text = "".join(source.read_text(encoding="utf-8") for source in _LIBRARY.glob("**/*.c"))
    return frozenset(re.findall(r"\bhooks\.\w+ = (\w+);", text)) - {RUN_THREAD}


def _words(contents: bytes) -> set[int]:
    return {word & ~THUMB for (word,) in struct.iter_unpack("<I", contents[: len(contents) // 4 * 4])}


def _without_veneers(code: Segment, functions: Mapping[int, Function]) -> bytes:
    """A veneer holds the address of its function too, but only jumps there."""
    contents = bytearray(code.contents)
    for start, end in pairwise([*functions, code.address + len(contents)]):
        if functions[start].is_veneer:
            contents[start - code.address : end - code.address] = bytes(end - start)
    return bytes(contents)


class Pointers:
    """A pointer can name only a function of its type whose address is somewhere in the image."""

    def __init__(self, linked: Linked, sources: Sources) -> None:
        self._sources, functions = sources, sources.functions
        values = {constant & ~THUMB for function in functions.values() for constant in function.constants}
        contents = (
            _without_veneers(linked.segments[0], functions),
            *(s.contents for s in linked.segments[1:]),
        )
        taken = values.union(*map(_words, contents)) & functions.keys()

        ours = {a: function.name for a, function in functions.items() if sources.origin(a).in_patina}
        self._hooks = {a for a in taken if ours.get(a) in _hook_names()}
        self._runners = {a for a, name in ours.items() if name == RUN_THREAD}
        sections = (sources.elf.get_section_by_name(name) for name in (".init_array", ".fini_array"))
        self._constructors, self._destructors = (_words(s.data()) & taken if s else set() for s in sections)
        #: Those that the program or the C library can call.
        self.taken = taken - self._hooks - self._constructors - self._destructors
        self.thread_entries = sorted(filter(self._may_begin_thread, self.taken - ours.keys()))

    def _may_begin_thread(self, address: int) -> bool:
        """A function without debug information may be of any type."""
        parameters = self._sources.parameters(address) or []
        return len(parameters) <= 1 and parameters != ["*__file"]

    def targets(self, caller: Function, thread_entry: int | None) -> set[int] | None:
        """On the thread that was created with `thread_entry`, or else on any other. None if unknown."""
        origin = self._sources.origin(caller.address)
        if caller.name == "__libc_fini_array":
            return self._destructors
        # What replaces a part of the C library calls the program's functions, as that part would.
        if not (origin.file and origin.in_patina) or origin.file.parent in _REPLACEMENTS:
            return None
        if caller.name == RUN_THREAD:
            return {thread_entry} if thread_entry else set()
        if caller.name == THREAD_BEGIN:
            return self._hooks | self._runners
        return self._hooks | self._constructors if caller.name == "patina_runtime_init" else self._hooks
