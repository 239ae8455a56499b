"""What each component sees: the command that compiles it, and the interfaces that it serves."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from patina_rtos.compiler import (
    DEBUG_FLAGS,
    LIBC_FLAGS,
    PUBLIC_HEADERS,
    common_flags,
    compiler,
    system_folders,
)
from patina_rtos.diagnostics import Diagnostic, quote
from patina_rtos.files import write_if_changed
from patina_rtos.freshness import fingerprint
from patina_rtos.interface.model import Function, Interface
from patina_rtos.interface.reader import words_of
from patina_rtos.model import Component, System
from patina_rtos.paths import cache_dir


@dataclass(frozen=True)
class View:
    command: tuple[str, ...]  # to be run in the script's folder
    defines: Mapping[str, str]  # its own, and those that it has from its servers
    interfaces: tuple[Interface, ...] = ()
    warnings: tuple[Diagnostic, ...] = ()

    @property
    def functions(self) -> tuple[Function, ...]:
        return tuple(function for interface in self.interfaces for function in interface.functions)

    @property
    def shared_defines(self) -> dict[str, str]:
        """Those that its headers depend on, directly or through another's value."""
        wanted = set[str]().union(*(interface.macros for interface in self.interfaces))
        shared: dict[str, str] = {}
        while names := (wanted & self.defines.keys()) - shared.keys():
            shared |= {name: self.defines[name] for name in names}
            wanted = wanted.union(*(words_of(self.defines[name]) for name in names))
        return dict(sorted(shared.items()))

    def serving(self, interfaces: list[Interface]) -> "View":
        doubts = (doubt for interface in interfaces for doubt in interface.doubts)
        return replace(self, interfaces=tuple(interfaces), warnings=(*self.warnings, *doubts))


def _forwarding_folder(header: Path) -> Path:
    """Holds that one name. The header's own folder may have other files, which must hide nothing."""
    folder = cache_dir() / "headers" / fingerprint(header)
    name = f"<{header}>" if '"' in str(header) else f'"{header}"'
    write_if_changed(folder / header.name, f"#include {name}\n")
    return folder


def _header_flags(system: System, component: Component) -> Iterator[str]:
    """Served headers come last, so as to hide nothing. But in quotes, a name of the C library's is theirs."""
    servers = [system.components[name] for name in component.servers]
    served = [header for owner in (component, *servers) for header in owner.provides]
    namesakes = [
        h for h in served if any((top / h.name).exists() for top in (*system_folders(), PUBLIC_HEADERS))
    ]
    if namesakes:
        yield from (
            f"-iquote{folder}" for folder in (*component.include, *map(_forwarding_folder, namesakes))
        )
    folders = [
        *(header.parent for header in served),
        *(path for server in servers for path in server.include),
    ]
    # So that a call outside `uses` is refused as that, and not as a missing header.
    folders += [header.parent for other in system.components.values() for header in other.provides]
    yield from (f"-I{folder}" for folder in component.include)
    yield from (f"-idirafter{folder}" for folder in dict.fromkeys(folders))


def view_of(system: System, component: Component, servers: Mapping[str, View]) -> View:
    """Without its own interfaces, which are read with this command."""
    defines, origins, warnings = dict(component.defines), dict[str, str](), []
    for server, view in servers.items():
        for name, value in view.shared_defines.items():
            if name not in defines:
                defines[name], origins[name] = value, server
            elif name in origins and defines[name] != value:
                message = (
                    f"warning: the headers of {quote(origins[name])} and {quote(server)} need different "
                    f"values of {name}, and {quote(component.name)} sees that of the first"
                )
                where = system.where("component", component.name, "uses")
                warnings.append(
                    Diagnostic(where, message, "rename one, or choose a value in its own `defines`")
                )
    command = (
        *compiler(system.board),
        *common_flags(),
        "-fstack-clash-protection",
        "-Werror=implicit-function-declaration",
        f"-fmacro-prefix-map={system.script.parent}/=",
        *_header_flags(system, component),
        *(f"-D{name}={value}" for name, value in defines.items()),
        *component.cflags,
        *LIBC_FLAGS,
        *DEBUG_FLAGS,
    )
    return View(command, defines, warnings=tuple(warnings))
