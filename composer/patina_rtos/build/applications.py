"""Compiles the applications, and links each once to learn what it really calls and how large it is."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from patina_rtos.build.abi import ABI
from patina_rtos.build.linked import ANYWHERE, THREAD_ENTRY, Linked, link_component, read_linked
from patina_rtos.build.parts import CLIENT_ENDED, INIT
from patina_rtos.build.prebuilt import Prebuilt
from patina_rtos.build.stubs import ENTRY_PREFIX, Server, client_stub, server_stub
from patina_rtos.build.toolchain import (
    Argument,
    BuildFailed,
    Stage,
    common_flags,
    compiler,
    internal_flags,
    write_if_changed,
)
from patina_rtos.diagnostics import Diagnostic, quote, raise_if_any
from patina_rtos.interface import Function
from patina_rtos.model import Component, System

Provided = Mapping[str, tuple[Function, ...]]

#: The runtime's plan does not exist yet when an application is first linked.
_PLAN_SYMBOLS = (
    "plan",
    "names",
    "slot_of_thread",
    "slots_to",
    "slots_from",
    "blockpoints",
    "threads",
    "endpoints",
)


@dataclass(frozen=True)
class Import:
    """A function of another application that the script lets this one call."""

    function: Function
    server: str
    slot: int


@dataclass(frozen=True)
class Application:
    component: Component
    number: int
    provides: tuple[Function, ...]
    imports: tuple[Import, ...]
    inputs: tuple[Path, ...]
    entries: tuple[str, ...]
    probe: Linked

    @property
    def has_main(self) -> bool:
        return "main" in self.probe.symbols


def number_domains(system: System) -> dict[str, int]:
    """Servers before their clients, and otherwise in the script's order."""
    numbers: dict[str, int] = {}

    def visit(name: str) -> None:
        if name not in numbers:
            for server in system.components[name].servers:
                visit(server)
            numbers[name] = ABI["DOMAIN_FIRST_APPLICATION"] + len(numbers)

    for name in system.components:
        visit(name)
    return numbers


def _settings(component: Component) -> list[Argument]:
    defines = [f"-D{name}={value}" for name, value in component.defines.items()]
    return [*(f"-I{folder}" for folder in component.include), *defines]


def _compile_sources(stage: Stage, system: System, component: Component, folder: Path) -> list[Path]:
    servers = [system.components[name] for name in component.servers]
    headers = [header.parent for owner in (component, *servers) for header in owner.provides]
    headers += [include for server in servers for include in server.include]
    # So that a call outside `uses` is refused as that, and not as a missing header.
    headers += [header.parent for other in system.components.values() for header in other.provides]
    command = [
        *compiler(system.board),
        *common_flags(),
        "-fstack-clash-protection",
        "-Werror=implicit-function-declaration",
        f"-fmacro-prefix-map={system.script.parent}/=",
        *_settings(component),
        *(f"-idirafter{header}" for header in dict.fromkeys(headers)),
        *component.cflags,
    ]
    return [
        stage.compile(folder / f"{index}-{source.stem}.o", source, command)
        for index, source in enumerate(component.sources)
    ]


def _compile_stubs(stage: Stage, system: System, server: Component, source: Path, stubs: list[str]) -> Path:
    """A header is always read as its server reads it."""
    write_if_changed(source, "#include <runtime/marshal.h>\n" + "".join(stubs))
    headers: list[Argument] = [
        argument for header in server.provides for argument in ("-include", str(header))
    ]
    flags = [*internal_flags(system.board), "-w", "-fstack-clash-protection", "-DPATINA_USER_STUBS"]
    flags += [*_settings(server), *headers]
    return stage.compile(source.with_suffix(".o"), source, [*compiler(system.board), *flags])


def _explain(system: System, provided: Provided, output: str, folder: Path) -> Iterator[Diagnostic]:
    """Turns the linker's undefined references into what is wrong with the script."""
    component = None
    for line in output.splitlines():
        if owner := re.search(re.escape(f"{folder}/") + r"([\w-]+)/", line):
            component = system.components.get(owner[1])
        missing = re.search(r"undefined reference to `(\w+)'", line)
        if not (component and missing):
            continue
        for server, functions in provided.items():
            for function in (function for function in functions if function.name == missing[1]):
                if server == component.name:
                    message = f"{quote(server)} provides {function.name}, but none of its sources defines it"
                    yield Diagnostic(function.where, message)
                else:
                    message = (
                        f"{quote(component.name)} calls {function.name}, which its `uses` does not allow"
                    )
                    where = system.where("component", component.name, "uses")
                    yield Diagnostic(where, message, f'add "{server}.{function.name}" to it')


def build_applications(
    stage: Stage, system: System, provided: Provided, prebuilt: Prebuilt, folder: Path
) -> dict[str, Application]:
    """In the order of their numbers."""
    numbers = number_domains(system)
    unplanned = [f"-Wl,--defsym=patina_runtime_{name}=0" for name in _PLAN_SYMBOLS]
    pending = {}
    for name in numbers:
        component, own = system.components[name], folder / name
        objects = _compile_sources(stage, system, component, own)
        allowed = [(f, s) for s in component.servers for f in provided[s] if component.may_call(s, f.name)]
        imports = [Import(f, s, prebuilt.first_free_slot + index) for index, (f, s) in enumerate(allowed)]
        for server in component.servers:
            stubs = [
                client_stub(i.function, i.slot, numbers[server], inline=False)
                for i in imports
                if i.server == server
            ]
            objects.append(
                _compile_stubs(stage, system, system.components[server], own / f"calls-{server}.c", stubs)
            )
        if provided[name]:
            stubs = [server_stub(f, Server.APPLICATION, system.board.call_size) for f in provided[name]]
            objects.append(_compile_stubs(stage, system, component, own / "serves.c", stubs))

        inputs = (*objects, *prebuilt.objects["library"], *component.libraries)
        served = (INIT, CLIENT_ENDED, *(function.name for function in provided[name]))
        entries = (THREAD_ENTRY, *(ENTRY_PREFIX + function for function in served))
        link_component(stage, system.board, own / "probe.elf", inputs, ANYWHERE, entries, *unplanned)
        pending[name] = (component, numbers[name], provided[name], tuple(imports), inputs, entries)

    try:
        stage.finish()
    except BuildFailed as failure:
        raise_if_any(_explain(system, provided, failure.output, folder))
        raise
    return {
        name: Application(*fields, read_linked(folder / name / "probe.elf"))
        for name, fields in pending.items()
    }
