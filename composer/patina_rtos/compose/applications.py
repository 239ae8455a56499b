"""Compiles the applications, and links each once to learn what it really calls and how large it is."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from patina_rtos.compiler import ask, compiler
from patina_rtos.compose import library, slot_rights, user_stubs
from patina_rtos.compose.agreement import disagreements
from patina_rtos.compose.entry_table import table_entries, table_source
from patina_rtos.compose.explanations import explain, undefined
from patina_rtos.compose.extensions import library_of
from patina_rtos.compose.languages import Support, cpp, rust
from patina_rtos.compose.linked import ANYWHERE, Linked, link_component, read_linked
from patina_rtos.compose.prebuilt import Prebuilt
from patina_rtos.compose.programs import program_as_c
from patina_rtos.compose.sources import compile_source
from patina_rtos.compose.stage import Argument, BuildFailed, Stage
from patina_rtos.compose.stubs import CALL_PREFIX, needs_slot
from patina_rtos.compose.toolchain import binutil, internal_flags, specialist_flags
from patina_rtos.compose.user_stubs import Import
from patina_rtos.diagnostics import Diagnostic, raise_if_any
from patina_rtos.files import write_if_changed
from patina_rtos.freshness import Inputs, fingerprint, remembered
from patina_rtos.interface import Function, View
from patina_rtos.model import CPP_SUFFIXES, Component, System
from patina_rtos.paths import SOURCE_ROOT

#: The runtime's plan does not exist yet when an application is first linked.
_PLAN_SYMBOLS = (
    "plan",
    "names",
    "thread_mask",
    "slot_of_thread",
    "slots_to",
    "slots_from",
    "blockpoints",
    "threads",
    "endpoints",
    "handlers",
    "log_level",
    "sealed_plan",
)


@dataclass(frozen=True)
class Application:
    component: Component
    number: int
    provides: tuple[Function, ...]
    imports: tuple[Import, ...]
    inputs: tuple[Argument, ...]  # for the linker
    entries: tuple[str, ...]
    probe: Linked
    calls: frozenset[str]  # that it gets capabilities for: those in its image, or all that a slot may make

    @property
    def has_own_main(self) -> bool:
        return "main" in self.probe.symbols

    @property
    def has_main(self) -> bool:
        return self.may_link("main")

    def may_link(self, symbol: str) -> bool:
        """A slot may come to hold any code."""
        if self.component.slot:
            return not symbol.startswith(CALL_PREFIX) or symbol.removeprefix(CALL_PREFIX) in self.calls
        return symbol in self.probe.symbols

    @property
    def tls_reserve(self) -> int:
        """From a thread pointer to the top of its stack."""
        slot = self.component.slot
        return slot_rights.thread_local_room(self.component, self.probe) if slot else self.probe.tls.reserve

    @property
    def called_imports(self) -> list[Import]:
        return [entry for entry in self.imports if entry.call in self.calls]


@dataclass(frozen=True)
class Fielded:
    """What a system in the field has fixed for one of its slots."""

    served: Sequence[str]  # in the order of its table
    capabilities: Mapping[tuple[str, str], int]  # by server and function


def _optional_entries(archives: Sequence[Path]) -> list[str]:
    """The runtime names these weakly, which takes no member from an archive. So the link asks for them."""
    listing = ask([binutil("nm"), "--extern-only", "--defined-only", *archives]).stdout if archives else ""
    return [name for name in ("main", "patina_init", "patina_client_ended") if f" {name}\n" in listing]


def _link_order(
    objects: Sequence[Path],
    archives: Sequence[Path],
    ldflags: Sequence[str],
    runtime: Sequence[Path],
    languages: Sequence[Support],
) -> Iterator[Argument]:
    """The user's archives may need each other in any order, and win over the system's for any name."""
    libraries = [*(each for language in languages for each in language.before_libc), "-lc", "-lgcc"]
    last = [each for language in languages for each in language.last]

    def group(*members: Argument) -> list[Argument]:
        return ["-Wl,--start-group", *archives, *members, "-Wl,--end-group"]

    yield from (
        *library.LINK_FLAGS,
        *(f"-Wl,-u,{name}" for name in _optional_entries(archives)),
        *objects,
        *(each for language in languages for each in language.first),
        *group(),
        *ldflags,
    )
    yield from (file for file in runtime if file.suffix != ".a")
    yield from group(*libraries)
    yield from group(*libraries, *(file for file in runtime if file.suffix == ".a"), *last)


@dataclass
class _Builder:
    stage: Stage
    system: System
    views: Mapping[str, View]
    prebuilt: Prebuilt
    folder: Path
    fielded: Fielded | None

    def imports(self, client: str) -> tuple[Import, ...]:
        allowed = [used for used in self.views[client].used if used.is_allowed]
        if self.fielded:  # A call of one that it lacks is refused after the link.
            return tuple(
                Import(u, self.fielded.capabilities.get((u.server, u.function.name), 0)) for u in allowed
            )
        return tuple(Import(used, slot) for slot, used in enumerate(allowed, self.prebuilt.first_free_slot))

    def served(self, component: Component) -> list[Function]:
        functions = {f.name: f for f in self.views[component.name].functions}
        return [functions[name] for name in (self.fielded.served if self.fielded else functions)]

    def stubs(self, owner: Component, name: str, text: str, has_large_frames: bool = True) -> Path:
        """GCC probes the stack in every function that never returns, however small its frame."""
        board, source = self.system.board, self.folder / owner.name / name
        command = [
            *compiler(board),
            *internal_flags(board),
            "-w",
            *["-fstack-clash-protection"] * has_large_frames,
            *[library.SEALED_FLAG] * owner.sealed,
        ]
        return compile_source(self.stage, source.with_suffix(".o"), write_if_changed(source, text), command)

    def adapters(self, name: str, functions: Sequence[Function], *, serves: bool) -> Iterator[Path]:
        """One file for each header. As a whole program, it keeps nothing that the header itself defines."""
        adapted = [function for function in functions if user_stubs.needs_adapter(function)]
        for index, header in enumerate(dict.fromkeys(function.where.file for function in adapted)):
            own = (function for function in adapted if function.where.file == header)
            text = "".join(user_stubs.adapter(function, serves=serves) for function in own)
            source = self.folder / name / f"adapts-{'served' if serves else 'called'}-{index}.c"
            flags = ["-w", "-O2", "-fno-lto", "-fwhole-program", "-include", str(header)]
            command = [*self.views[name].command, *flags]
            yield compile_source(
                self.stage, source.with_suffix(".o"), write_if_changed(source, text), command
            )

    def objects(self, component: Component, imports: Sequence[Import]) -> Iterator[Path]:
        view, own = self.views[component.name], self.folder / component.name
        names = cpp.names_file(self.system, component, view, own / "c.names") if component.has_cpp else None
        for index, source in enumerate(component.sources):
            if source in component.programs:
                name = f"{index}-{source.name}"
                yield self.stubs(
                    component, name, program_as_c(self.system, component, source, view.defines, own / name)
                )
                continue
            command = cpp.command_for(source, self.system, component, view.command)
            if component.is_specialist:
                command = [*command, *specialist_flags(self.system.board, self.prebuilt.folder)]
            compiled = compile_source(self.stage, own / f"{index}-{source.stem}.o", source, command)
            if names and source.suffix in CPP_SUFFIXES:
                compiled = cpp.with_c_names(self.stage, compiled, names, compiled.with_suffix(".named.o"))
            yield compiled
        for server in component.servers:
            text = user_stubs.client_stubs(
                (i for i in imports if i.server == server), self.system.numbers[server]
            )
            yield self.stubs(component, f"calls-{server}.c", text)
        plain = {function.symbol for function in (*view.functions, *(entry.stubbed for entry in imports))}
        if ambiguous := sorted({entry.function.symbol for entry in imports} - plain):
            yield self.stubs(component, "ambiguous.c", user_stubs.ambiguous_stubs(ambiguous))
        yield from self.adapters(component.name, [entry.stubbed for entry in imports], serves=False)
        served = self.served(component)
        if component.is_whole:
            text = table_source(self.system.board.chip.cpu, [f.name for f in served], not component.has_code)
            yield self.stubs(component, "table.S", text)
        if component.has_code:
            yield from self.server_side(component, served)

    def server_side(self, component: Component, functions: Sequence[Function]) -> Iterator[Path]:
        for by_slot, name in ((False, "serves.c"), (True, "serves-by-slot.c")):
            if served := [f for f in functions if needs_slot(user_stubs.on_the_wire(f)) == by_slot]:
                yield self.stubs(component, name, user_stubs.server_stubs(served), has_large_frames=by_slot)
        yield from self.adapters(component.name, functions, serves=True)

    @cached_property
    def cpp_support(self) -> Support:
        return cpp.support(self.stage, self.system.board, self.folder / "c++")

    def languages(self, component: Component) -> Iterator[Support]:
        if self.system.links_cpp(component):
            yield self.cpp_support
        if component.crate:
            folder = self.folder / component.name / "rust"
            yield rust.build_crate(component.crate, self.views[component.name], self.system, folder)

    def check(self, application: Application) -> list[Diagnostic]:
        """What only the linked program shows."""
        name, program = application.component.name, application.probe.path
        functions = {function.name: (function, name) for function in application.provides}
        for entry in (entry for entry in application.imports if entry.call in application.probe.calls):
            functions.setdefault(entry.used.full_name, (entry.function, entry.server))
            if not entry.used.own_symbol:
                functions[entry.function.name] = (entry.function, entry.server)

        def look() -> tuple[list[Diagnostic], Inputs]:
            references = program.with_suffix(".map").read_text(encoding="utf-8", errors="surrogateescape")
            stand_ins = re.findall(
                rf"^(\w+) +{re.escape(str(self.prebuilt.folder))}/[\w/-]+\.a\(", references, re.M
            )
            found = [
                undefined(name, function) for function in application.provides if function.symbol in stand_ins
            ]
            ours = (self.prebuilt.folder, SOURCE_ROOT / "lib", SOURCE_ROOT / "interfaces")
            found += disagreements(self.system, self.views, name, functions, program, ours)
            return found, Inputs((str(program), str(request)))

        if not (functions and application.component.has_code):
            return []
        request = write_if_changed(program.with_name("functions"), fingerprint(functions))
        return remembered(program.with_name("checked"), look)

    def calls(self, component: Component, imports: Sequence[Import], probe: Linked) -> frozenset[str]:
        if not component.slot or self.fielded:
            return probe.calls
        rights = slot_rights.system_calls(self.system, component, self.prebuilt)
        where = self.system.where("component", component.name, "limits")
        raise_if_any(slot_rights.calls_outside(where, component.name, probe, rights, self.prebuilt))
        return rights | {entry.call for entry in imports}

    def build(self, archives: Mapping[str, Sequence[Path]]) -> dict[str, Application]:
        pending = {}
        for name, view in ((name, view) for name, view in self.views.items() if name in archives):
            component, probe = self.system.components[name], self.folder / name / "probe.elf"
            imports = self.imports(name)
            objects = list(self.objects(component, imports))
            runtime = library_of(self.system, component, self.prebuilt)
            languages = list(self.languages(component))
            inputs = tuple(_link_order(objects, archives[name], component.ldflags, runtime, languages))
            entries = tuple(table_entries([f.name for f in self.served(component) if component.has_code]))
            flags = [f"-Wl,--defsym=patina_runtime_{symbol}=0" for symbol in _PLAN_SYMBOLS]
            flags += [f"-Wl,--defsym={name}_plan=0"] * component.is_specialist
            flags += ["-Wl,--cref", "-Xlinker", f"-Map={probe.with_suffix('.map')}"]
            link_component(
                self.stage,
                self.system.board,
                probe,
                inputs,
                ANYWHERE,
                entries,
                *flags,
                whole=component.is_whole,
            )
            pending[probe] = (component, self.system.numbers[name], view.functions, imports, inputs, entries)

        try:
            self.stage.finish()
        except BuildFailed as failure:
            raise_if_any(explain(self.system, self.views, self.folder, failure.output))
            raise
        applications = [
            Application(*fields, linked, self.calls(fields[0], fields[3], linked))
            for fields, linked in zip(pending.values(), map(read_linked, pending), strict=True)
        ]
        raise_if_any(mistake for application in applications for mistake in self.check(application))
        return {application.component.name: application for application in applications}


def build_applications(
    stage: Stage,
    system: System,
    views: Mapping[str, View],
    prebuilt: Prebuilt,
    archives: Mapping[str, Sequence[Path]],
    folder: Path,
    fielded: Fielded | None = None,
) -> dict[str, Application]:
    """Those in `archives`, in the order of their numbers, which is that of `views`."""
    return _Builder(stage, system, views, prebuilt, folder, fielded).build(archives)
