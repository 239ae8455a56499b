"""A component's `indirect_calls` and `recursion`, matched with the functions of its image."""

import json
import re
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

from patina_rtos.diagnostics import Diagnostic, quote
from patina_rtos.document import Key
from patina_rtos.model import Library, System
from patina_rtos.report.sources import Origin, Sources, written_names

_WITH_FILE = re.compile(r"(?:(.+\.\w+):(?!:))?(.+)")
#: The C library's helpers, by the functions to which a program gives the pointers that they call.
_GIVEN_TO = {
    "__call_exitprocs": ("atexit", "on_exit", "exit"),
    "med3": ("qsort", "qsort_r"),
    "raise": ("signal",),
    "trecurse": ("twalk", "tdestroy"),
}


@dataclass(frozen=True)
class Statement:
    where: str  # FILE:LINE in the script
    text: str


def _line(table: str, name: str, value: str) -> str:
    key = name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else json.dumps(name, ensure_ascii=False)
    return f"{table}.{key} = {value}"


def _is_library(origin: Origin) -> bool:
    return origin.in_picolibc or origin.in_patina


def _is_in(origin: Origin, file: str) -> bool:
    parts = tuple(part for part in Path(file).parts if part != "..")
    return origin.file is not None and origin.file.parts[-len(parts) :] == parts


class Statements:
    def __init__(self, system: System, name: str, sources: Sources) -> None:
        self._system, self._name, self._sources = system, name, sources
        self.mistakes: list[Diagnostic] = []
        self.all: list[Statement] = []
        self._targets: dict[Origin, list[tuple[Statement, set[int]]]] = {}
        self._bounds: dict[Origin, tuple[Statement, int]] = {}

        for caller, names in system.components[name].indirect_calls.items():
            key = ("indirect_calls", caller)
            statement = self._note(key, json.dumps(names, ensure_ascii=False))
            named = {o for index, target in enumerate(names) for o in self._find((*key, index), target)}
            addresses = {address for origin, address in self._entries if origin in named}
            for origin in self._with_twins(self._find(key, caller)):
                self._targets.setdefault(origin, []).append((statement, addresses))
        for library in system.libraries_of(system.components[name]):
            self._add_library(library)
        for function, count in system.components[name].recursion.items():
            key = ("recursion", function)
            bound = (self._note(key, str(count)), count)
            for origin in self._with_twins(self._find(key, function)):
                self._bounds[origin] = max(self._bounds.get(origin, bound), bound, key=lambda b: b[1])

    def _add_library(self, library: Library) -> None:
        """Most of an archive is not in the image, so a name that is missing is no mistake."""
        own = {source.resolve() for source in library.sources}

        def find(name: str) -> list[Origin]:
            return [
                origin
                for origin in self._by_name.get(name, ())
                if origin.file and origin.file.resolve() in own
            ]

        where = str(self._system.where("component", self._name, "libraries"))
        for caller, names in library.indirect_calls.items():
            statement = Statement(
                where, _line("indirect_calls", caller, json.dumps(names, ensure_ascii=False))
            )
            named = {origin for name in names for origin in find(name)}
            addresses = {address for origin, address in self._entries if origin in named}
            for origin in self._with_twins(find(caller)):
                self._targets.setdefault(origin, []).append((statement, addresses))

    def targets(self, site: int) -> list[tuple[Statement, set[int]]]:
        """Only the function in whose text the call stands can speak for it, wherever it was inlined."""
        return [stated for origin in self._speakers(site) for stated in self._targets.get(origin, ())]

    def bound(self, site: int) -> tuple[Origin, Statement, int] | None:
        """The lowest of any function that is under way at a call."""
        bounds = [(o, *self._bounds[o]) for o in self._sources.chains[site] if o in self._bounds]
        return min(bounds, key=lambda bound: bound[2], default=None)

    def wanted_targets(self, site: int) -> str:
        return _line("indirect_calls", self._spelling(self._speakers(site)[0]), "[...]")

    def wanted_bound(self, site: int, callee: int) -> str:
        """On the program's own function, if the C library is also part of the cycle."""
        veneers = {at for at, function in self._sources.functions.items() if function.is_veneer}
        ends = [self._sources.origin(end) for end in (callee, site) if end not in veneers]
        return _line("recursion", self._spelling(min(ends, key=_is_library)), "N")

    def _note(self, key: tuple[str, str], value: str) -> Statement:
        self.all.append(Statement(str(self._system.where("component", self._name, *key)), _line(*key, value)))
        return self.all[-1]

    def _speakers(self, site: int) -> list[Origin]:
        origin = self._sources.chains[site][0]
        public = _GIVEN_TO.get(origin.name, ()) if _is_library(origin) else ()
        return [*(o for name in public for o in self._by_name.get(name, ()) if _is_library(o)), origin]

    @cached_property
    def _entries(self) -> list[tuple[Origin, int]]:
        return list(self._sources.entries())

    @cached_property
    def _by_name(self) -> dict[str, list[Origin]]:
        origins = [origin for chain in self._sources.chains.values() for origin in chain]
        by_name: dict[str, list[Origin]] = {}
        for origin in dict.fromkeys([*origins, *(origin for origin, _ in self._entries)]):
            by_name.setdefault(origin.name, []).append(origin)
        return by_name

    @cached_property
    def _compiled(self) -> set[Origin]:
        return self._sources.compiled()

    def _with_twins(self, origins: list[Origin]) -> set[Origin]:
        """With the names under which the debug information knows the same code."""
        return {*origins, *(self._sources.origin(at) for origin, at in self._entries if origin in origins)}

    def _meant_by(self, name: str) -> list[Origin]:
        """The program's own functions hide the libraries' static ones."""
        origins = self._by_name.get(name, [])
        return [origin for origin in origins if not _is_library(origin)] or origins

    def _spelling(self, origin: Origin) -> str:
        """With as much of its file's path as it takes."""
        others = [other for other in self._meant_by(origin.name) if other != origin and other.file]
        if not (others and origin.file):
            return origin.name
        tails = ("/".join(origin.file.parts[-count:]) for count in range(1, len(origin.file.parts)))
        file = next((t for t in tails if not any(_is_in(other, t) for other in others)), str(origin.file))
        return f"{file}:{origin.name}"

    def _find(self, key: Key, text: str) -> list[Origin]:
        """Empty for a mistake, and for a function of which nothing is left in the image."""
        match = _WITH_FILE.fullmatch(text)
        assert match
        file, name = match[1], written_names([match[2]])[match[2]]
        namesakes = self._by_name.get(name, [])
        found = [origin for origin in namesakes if _is_in(origin, file)] if file else self._meant_by(name)
        if len({origin.file for origin in found if origin.file and not _is_library(origin)}) > 1:
            problem = f"{quote(self._name)} has several functions named {quote(text)}"
            self._refuse(
                key, problem, "write " + " or ".join(sorted(quote(self._spelling(o)) for o in found))
            )
        elif not found and not self._has_vanished(file, name):
            self._refuse(key, f"{quote(self._name)} has no function {quote(text)}", self._nearest(name))
        return found

    def _has_vanished(self, file: str | None, name: str) -> bool:
        return any(origin.name == name and (not file or _is_in(origin, file)) for origin in self._compiled)

    def _nearest(self, name: str) -> str | None:
        near = get_close_matches(name, self._by_name, n=1, cutoff=0.6)
        choices = sorted(self._spelling(origin) for other in near for origin in self._meant_by(other))
        return "did you mean " + " or ".join(map(quote, choices)) + "?" if choices else None

    def _refuse(self, key: Key, problem: str, hint: str | None) -> None:
        where = self._system.where("component", self._name, *key)
        self.mistakes.append(Diagnostic(where, f"{key[0]}: {problem}", hint))
