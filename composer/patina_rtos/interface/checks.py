"""Checks a system's `provides` and `uses` against what the headers declare."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from patina_rtos.diagnostics import CompositionError, Diagnostic, quote, raise_if_any, suggest
from patina_rtos.interface.commands import header_folder
from patina_rtos.interface.model import Function
from patina_rtos.interface.reader import read_interface
from patina_rtos.interface.uses import used_functions, uses_headers
from patina_rtos.interface.views import View, view_of
from patina_rtos.model import Component, System

_ENTRY_POINTS = ("main", "patina_init")

_Provided = Mapping[str, tuple[Function, ...]]


def check_interfaces(system: System) -> dict[str, View]:
    """In the order of the components' numbers."""
    views: dict[str, View] = {}
    provided = {}
    mistakes: list[Diagnostic] = []
    for server in (system.components[name] for name in system.numbers):
        view, interfaces = view_of(system, server, {name: views[name] for name in server.servers}), []
        for header in server.provides:
            try:
                interfaces.append(
                    read_interface(header, view.command, system.script.parent, server.call_size)
                )
            except CompositionError as error:
                mistakes += error.diagnostics
        view = views[server.name] = view.serving(interfaces)
        # Part of an interface would make good `uses` look wrong, so such a server is left out.
        if len(interfaces) == len(server.provides):
            provided[server.name] = view.functions
        mistakes += _check_provided(server.name, view.functions)
    for client in system.components.values():
        mistakes += _check_uses(system, client, provided)
    raise_if_any(mistakes)
    return {name: _with_uses(system, system.components[name], view, provided) for name, view in views.items()}


def _with_uses(system: System, client: Component, view: View, provided: _Provided) -> View:
    if not client.servers:
        return view
    used = used_functions(system, client, provided)
    flags = (f"-idirafter{header_folder(uses_headers(used, view.functions))}",)
    return replace(view, command=(*view.command, *flags), used=used, uses_flags=flags)


def _check_provided(server: str, functions: tuple[Function, ...]) -> Iterator[Diagnostic]:
    seen: dict[str, Function] = {}
    for function in functions:
        first = seen.setdefault(function.name, function)
        if function.name in _ENTRY_POINTS:
            yield Diagnostic(function.where, f"{function.name} is an entry point and cannot be provided")
        elif first is not function:
            yield Diagnostic(
                function.where, f"{quote(server)} already provides {function.name}, at {first.where}"
            )


def _check_uses(system: System, client: Component, provided: _Provided) -> Iterator[Diagnostic]:
    for index, use in enumerate(client.uses):
        if use.server not in provided:
            continue
        names = [function.name for function in provided[use.server]]
        hint: str | None
        if not names:
            message = f"uses: {quote(use.server)} provides no function"
            hint = "name the header that declares its functions in its `provides`"
        elif use.function is not None and use.function not in names:
            message = f"uses: {quote(use.server)} provides no function {quote(use.function)}"
            hint = suggest(use.function, names)
        else:
            continue
        yield Diagnostic(system.where("component", client.name, "uses", index), message, hint)
