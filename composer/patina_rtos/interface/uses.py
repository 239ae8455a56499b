"""<uses/SERVER.h>, which gives each function of a server a name that no other server's has."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from patina_rtos.c_text import include_line
from patina_rtos.freshness import fingerprint
from patina_rtos.interface.model import Function
from patina_rtos.model import Component, System


@dataclass(frozen=True)
class Used:
    """A function of a server that a component uses."""

    function: Function
    server: str
    is_allowed: bool
    own_symbol: str | None  # what the component calls, unless the plain name leads here

    @property
    def symbol(self) -> str:
        return self.own_symbol or self.function.symbol

    @property
    def full_name(self) -> str:
        return f"{self.server.replace('-', '_')}_{self.function.name}"


def used_functions(
    system: System, client: Component, provided: Mapping[str, Sequence[Function]]
) -> tuple[Used, ...]:
    """A plain name leads to a server only if neither the client nor another of its servers has it."""
    served = [
        (f, server, client.may_call(server, f.name)) for server in client.servers for f in provided[server]
    ]
    reachable = [*provided[client.name], *(function for function, _, is_allowed in served if is_allowed)]
    names, symbols = Counter(f.name for f in reachable), Counter(f.symbol for f in reachable)

    def own_symbol(function: Function, server: str, is_allowed: bool) -> str | None:
        is_plain = is_allowed and names[function.name] == symbols[function.symbol] == 1
        return None if is_plain else f"patina_used{system.numbers[server]}_{function.name}"

    return tuple(Used(*each, own_symbol(*each)) for each in served)


def _shape(function: Function) -> tuple[str, ...]:
    return (function.result.name, *(parameter.type.name for parameter in function.parameters))


def _declarations(header: Path, entries: Sequence[Used], clashing: set[str]) -> Iterator[str]:
    """Where two headers declare one name in two ways, each is read with that name changed."""
    renamed = [entry.function.name for entry in entries if entry.function.name in clashing]
    guard = f"PATINA_USES_{fingerprint(os.path.realpath(header))}"
    names = {name: f"{guard}_{name}" for name in renamed}
    yield f"#ifndef {guard}\n#define {guard}\n"
    yield from (f"#define {name} {other}\n" for name, other in names.items())
    yield include_line(header)
    yield from (f"#undef {name}\n" for name in names)
    yield "#endif\n"
    for entry in entries:
        declared = names.get(entry.function.name, entry.function.name)
        yield f'extern __typeof__({declared}) {entry.full_name} __asm__("{entry.symbol}");\n'


def uses_headers(used: Sequence[Used], own: Sequence[Function]) -> dict[str, str]:
    """By name. One that cannot be written says why, but only to a source that includes it."""
    shapes, meanings = defaultdict(set), defaultdict(set)
    for function in (*own, *(entry.function for entry in used)):
        shapes[function.name].add(_shape(function))
        meanings[function.name].add(function.name)
    by_server: dict[str, dict[Path, list[Used]]] = defaultdict(lambda: defaultdict(list))
    for entry in used:
        meanings[entry.full_name].add(f"{entry.server}.{entry.function.name}")
        by_server[entry.server][entry.function.where.file].append(entry)
    clashing = {name for name, found in shapes.items() if len(found) > 1}

    headers = {}
    for server, files in by_server.items():
        lines = ["/* Written by the composer. */\n#pragma once\n"]
        for header, entries in files.items():
            for name in (entry.full_name for entry in entries):
                if len(meanings[name]) > 1:
                    both = " and ".join(sorted(meanings[name]))
                    lines.append(f'#error "{name} would stand for both {both}: rename a component"\n')
            lines += _declarations(header, entries, clashing)
        if server[0].isdigit():
            lines[1:] = [f'#error "a name in C cannot begin with a digit: rename {server}"\n']
        headers[f"uses/{server}.h"] = "".join(lines)
    return headers
