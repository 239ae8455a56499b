"""How a component or a library is built: what its package says, and then what the script adds."""

import os
from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from patina_rtos import limits
from patina_rtos.build_tables import BuildTable, CompilerTable, NeedsTable
from patina_rtos.diagnostics import Diagnostic, did_you_mean, quote
from patina_rtos.document import Key
from patina_rtos.model import Build, Instance, Library, System
from patina_rtos.package.manifest import MANIFEST, load_shipped, shipped_packages
from patina_rtos.script.draft import Draft
from patina_rtos.script.drivers import driver_key
from patina_rtos.script.files import Finder
from patina_rtos.script.instances import Instances, with_defaults
from patina_rtos.script.schema import ComponentTable, LibraryTable


def fields_of(build: Build) -> dict[str, Any]:
    return {field.name: getattr(build, field.name) for field in fields(Build)}


def _joined(first: Build, second: Build) -> Build:
    """The second's folders are searched first, and its macros and flags win."""
    lists: dict[str, Any] = {
        name: tuple(dict.fromkeys((*getattr(first, name), *getattr(second, name))))
        for name in ("sources", "archives", "libraries", "provides")
    }
    return Build(
        include=tuple(dict.fromkeys((*second.include, *first.include))),
        defines={**first.defines, **second.defines},
        cflags=(*first.cflags, *second.cflags),
        cxxflags=(*first.cxxflags, *second.cxxflags),
        ldflags=(*first.ldflags, *second.ldflags),
        crate=second.crate or first.crate,
        **lists,
    )


class Builds:
    """A library is looked into only once something names it, so an unused one fetches nothing."""

    def __init__(self, draft: Draft, instances: Instances) -> None:
        self._draft, self._instances = draft, instances
        self._wanted: dict[str, LibraryTable] = {}
        self._named_at: dict[str, tuple[Finder, int]] = {}  # of those without a table in the script

    def common(self) -> Build:
        return self._compiled(
            Finder(self._draft.document, ("system",), self._draft.findings), self._draft.system
        )

    def of(
        self, key: Key, table: BuildTable, instance: Instance | None, devices: Sequence[str] = ()
    ) -> Build:
        """`devices` has the compatible strings of the device that it drives."""
        findings, outside = self._draft.findings, instance.outside if instance else None
        layers: list[tuple[Finder, BuildTable]] = []
        if instance:
            package = instance.package
            layers.append((Finder(package.document, (package.kind,), findings, outside), package.table))
            if compatible := driver_key(package, devices):
                finder = Finder(package.document, ("driver", compatible), findings, outside)
                layers.append((finder, package.manifest.driver[compatible]))
        layers.append((Finder(self._draft.document, key, findings, outside), table))

        build = Build()
        for finder, layer in layers:
            build = _joined(build, self._read(finder, layer))
            build = replace(build, sources=finder.without(build.sources, layer.exclude))
        return replace(build, instance=instance)

    def libraries(self) -> dict[str, Library]:
        """All that have been named so far, and all that those name."""
        found: dict[str, Library] = {}
        while name := next((name for name in self._wanted if name not in found), None):
            key, table = ("library", name), self._wanted[name]
            if name in self._named_at:
                finder, index = self._named_at[name]
                instance = self._instances.implied(table, finder.origin, (*finder.table, "libraries", index))
            else:
                instance = self._instances.of(key, table)
            merged = with_defaults(table, instance)
            build = self.of(key, table, instance)
            found[name] = Library(
                name, merged.per_user, merged.warnings, merged.indirect_calls, **fields_of(build)
            )
        return found

    def _compiled(self, finder: Finder, table: CompilerTable) -> Build:
        here = self._draft.document.path.parent
        return Build(
            include=finder.folders("include", table.include),
            defines=table.defines,
            cflags=tuple(finder.flags("cflags", table.cflags, here)),
            cxxflags=tuple(finder.flags("cxxflags", table.cxxflags, here)),
        )

    def _read(self, finder: Finder, table: BuildTable) -> Build:
        archives, names = list[Path](), list[str]()
        for index, written in enumerate(table.libraries):
            if name := self._library(finder, index, written):
                names.append(name)
            elif name is None:
                archives += finder.matches("libraries", index, written)
        build = replace(
            self._compiled(finder, table),
            sources=finder.files("sources", table.sources),
            archives=tuple(archives),
            libraries=tuple(names),
        )
        if not isinstance(table, NeedsTable):
            return build
        ldflags = tuple(finder.flags("ldflags", table.ldflags, self._draft.document.path.parent))
        crate = finder.crate(table.crate) if isinstance(table, ComponentTable) and table.crate else None
        return replace(build, ldflags=ldflags, provides=finder.files("provides", table.provides), crate=crate)

    def _library(self, finder: Finder, index: int, written: str) -> str | None:
        """Its name; None if the entry stands for archives, and empty after a mistake."""
        draft, folder = self._draft, finder.origin.folder_of(*finder.table, "libraries")
        if written in draft.section("library"):
            self._wanted.setdefault(written, draft.libraries.get(written, LibraryTable()))
            return written
        is_folder = "/" in written and os.path.isfile(folder / written / MANIFEST)
        if not is_folder and (set("./*?[") & set(written) or os.path.isfile(folder / written)):
            return None
        if is_folder or written in shipped_packages():
            return self._implied(os.path.realpath(folder / written) if is_folder else written, finder, index)
        known = [*draft.section("library"), *(n for n, p in load_shipped().items() if p.kind == "library")]
        hint = did_you_mean(written, known) or f"add a [library.{written}] table, or name a .a file"
        if os.path.isfile(folder / written / MANIFEST):
            hint = f'for a folder write "./{written}"'
        where = finder.origin.where(*finder.table, "libraries", index)
        draft.diagnostics.append(Diagnostic(where, f"libraries: unknown library {quote(written)}", hint))
        return ""

    def _implied(self, package: str, finder: Finder, index: int) -> str:
        """A package that is named directly goes by its folder's name, made unique."""
        if known := next((name for name in self._named_at if self._wanted[name].package == package), None):
            return known
        if len(self._wanted) >= limits.LIBRARIES:
            message = f"libraries: the system has more than the limit of {limits.LIBRARIES} libraries"
            self._draft.diagnostics.append(
                Diagnostic(finder.origin.where(*finder.table, "libraries"), message)
            )
            return ""
        name = Path(package).name
        while name in self._wanted or name in self._draft.section("library"):
            name += "+"
        self._wanted[name], self._named_at[name] = LibraryTable(package=package), (finder, index)
        return name


def check_code(draft: Draft, system: System) -> None:
    """Each component has code from somewhere, and each library something to give."""
    for name, table in draft.components.items():
        key, component = ("component", name), system.components[name]
        ways = ("sources", "libraries", "crate", "package", "driver", "slot")
        if not any(getattr(table, way) or draft.is_wrong(*key, way) for way in ways):
            near = did_you_mean(name, draft.components.keys() - {name})
            hint = near or "or else `libraries` or a `package`"
            if "sources" in table.model_fields_set:
                draft.refuse((*key, "sources"), "sources = [] must not be empty", hint)
            else:
                draft.refuse(key, f"[component.{name}] needs the key 'sources'", hint)
        elif table.exclude and not (
            component.sources or component.libraries or component.archives or component.crate
        ):
            draft.refuse((*key, "exclude"), f"exclude leaves {quote(name)} no source")
    for name in draft.libraries:
        _check_library(draft, system, name)


def _check_library(draft: Draft, system: System, name: str) -> None:
    """A table of settings alone is most likely meant for another library, which it would never reach."""
    key, table, written = ("library", name), draft.libraries[name], draft.section("library")[name]
    library = system.libraries.get(name)
    if library and table.exclude and table.sources and not (library.sources or draft.diagnostics):
        draft.refuse((*key, "exclude"), f"exclude leaves {quote(name)} no source")
    if not written.keys() <= {"defines", "cflags", "cxxflags", "exclude", "per_user", "warnings"}:
        return
    if name in shipped_packages():
        message = f"[library.{name}] has no code, and hides the shipped package of that name"
        draft.refuse(key, message, f'to change that one, add package = "{name}"')
    elif not written:
        draft.refuse(key, f"[library.{name}] needs the key 'sources'", "or else a `package`")
    elif not library:
        message = f"warning: [library.{name}] has no effect, since it has no code and nothing names it"
        hint = did_you_mean(name, draft.libraries.keys() - {name})
        draft.findings.warnings.append(draft.mistake(key, message, hint))
