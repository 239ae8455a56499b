"""What each component sees: the command that compiles it, and the interfaces that it serves."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from patina_rtos.diagnostics import Diagnostic, quote
from patina_rtos.interface.commands import compile_command, library_defines
from patina_rtos.interface.model import Function, Interface
from patina_rtos.interface.reader import words_of
from patina_rtos.interface.uses import Used
from patina_rtos.model import Component, Library, System


@dataclass(frozen=True)
class View:
    command: tuple[str, ...]  # to be run in the script's folder
    defines: Mapping[str, str]  # its own, and those of the system, its libraries and its servers
    interfaces: tuple[Interface, ...] = ()
    warnings: tuple[Diagnostic, ...] = ()
    used: tuple[Used, ...] = ()  # every function of its servers
    uses_flags: tuple[str, ...] = ()  # the end of its command, which finds <uses/SERVER.h>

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


def _server_defines(
    system: System, component: Component, servers: Mapping[str, View], warnings: list[Diagnostic]
) -> dict[str, str]:
    defines, origins = dict[str, str](), dict[str, str]()
    for server, view in servers.items():
        for name, value in view.shared_defines.items():
            origin = origins.setdefault(name, server)
            if defines.setdefault(name, value) != value and name not in component.defines:
                message = (
                    f"warning: the headers of {quote(origin)} and {quote(server)} need different "
                    f"values of {name}, and {quote(component.name)} sees that of the first"
                )
                where = system.where("component", component.name, "uses")
                warnings.append(
                    Diagnostic(where, message, "rename one, or choose a value in its own `defines`")
                )
    return defines


def _library_conflicts(
    system: System, component: Component, defines: Mapping[str, str]
) -> Iterator[Diagnostic]:
    """A library that is compiled once would not see what its user sees."""
    for library in (library for library in system.libraries_of(component) if not library.per_user):
        for name in (name for name, value in library.defines.items() if defines[name] != value):
            message = (
                f"warning: {quote(component.name)} has {name} as {quote(defines[name])}, but library "
                f"{quote(library.name)} is compiled with {quote(library.defines[name])}"
            )
            where = system.where(
                "component", component.name, "defines" if name in component.defines else "libraries"
            )
            yield Diagnostic(where, message, "change it in the library, or give that per_user = true")


def view_of(system: System, component: Component, servers: Mapping[str, View]) -> View:
    """Without its own interfaces, which are read with this command."""
    warnings: list[Diagnostic] = []
    defines = {
        **system.common.defines,
        **_server_defines(system, component, servers, warnings),
        **library_defines(system, component),
        **component.defines,
    }
    warnings += _library_conflicts(system, component, defines)
    return View(compile_command(system, component, component, defines), defines, warnings=tuple(warnings))


def library_command(system: System, library: Library, user: tuple[Component, View] | None) -> tuple[str, ...]:
    """`user` is for one that is compiled for each."""
    defines = {**system.common.defines, **library_defines(system, library), **library.defines}
    if not user:
        return compile_command(system, library, None, defines)
    component, view = user
    return (*compile_command(system, library, component, {**defines, **view.defines}), *view.uses_flags)
