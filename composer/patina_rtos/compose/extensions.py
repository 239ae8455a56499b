"""What only some systems have in their managers, kernel and library. docs/managers.md describes it.

The parts that a system's extensions change are built again, and all others come from the common objects.
"""

from dataclasses import replace
from pathlib import Path

from patina_rtos.compiler import LIBC_FLAGS
from patina_rtos.compose.prebuilt import Builder, Prebuilt, needs_of, prebuild, version_of_sources
from patina_rtos.compose.toolchain import extension_macros, source_folders, system_compiler
from patina_rtos.files import exclusively, visible_files
from patina_rtos.freshness import Receipt, Survey, recall, store
from patina_rtos.managers import MANAGERS, SCHEDULER
from patina_rtos.model import Component, System
from patina_rtos.paths import SOURCE_ROOT

#: In lib/extensions/NAME/: for the components that have the extension, and for all of their system.
_HOLDER, _EVERYONE = "holder", "everyone"


def _is_ranked(system: System) -> bool:
    return system.scheduler != "fixed-priority"


class _Extender(Builder):
    def __init__(self, system: System, common: Prebuilt, folder: Path, traced: bool) -> None:
        self.common, self.extensions = common, system.extensions
        super().__init__(system.board, folder, traced, _is_ranked(system))
        added = common.extension_functions.items()
        self.functions = common.functions | {n: f for n, f in added if f.extension in self.extensions}

    def compiler(self, part: str | None = None) -> list[str]:
        macros = [f"-D{macro}" for macro in extension_macros(self.extensions)]
        traced = ["-DPATINA_TRACE"] * (self.traced and part != "kernel")
        return [*system_compiler(self.board, self.common.folder, part), *traced, *macros]

    def added_sources(self, part: str, pattern: str) -> list[Path]:
        tops = source_folders(self.board, part)
        folders = (top / extension for extension in sorted(self.extensions) for top in tops)
        return [file for folder in folders if folder.is_dir() for file in visible_files(folder, pattern)]

    def sources(self, part: str, pattern: str) -> list[Path]:
        return [*super().sources(part, pattern), *self.added_sources(part, pattern)]

    def kernels(self) -> dict[str, list[Path]]:
        """Of each, only the first object is from C."""
        if not self.added_sources("kernel", "*.c"):
            return {}
        sources = [source for source in self.sources("kernel", "*.c") if source.name != "offsets.c"]
        whole = self.stage.compile_together("kernel", sources, "", self.compiler("kernel"), *self.smallest)
        kernels = (name for name in self.common.objects if name.startswith("kernel-"))
        return {name: [whole, *self.common.objects[name][1:]] for name in kernels}

    def libraries(self) -> dict[str, list[Path]]:
        command = [*self.compiler(), "-fstack-clash-protection", *LIBC_FLAGS]
        objects = {}
        for extension in sorted(self.extensions):
            for audience in (_HOLDER, _EVERYONE):
                name, folder = f"{extension}-{audience}", SOURCE_ROOT / "lib/extensions" / extension
                if (source := folder / f"{audience}.c").exists():
                    objects[name] = [self.stage.compile(self.folder / f"{name}.o", source, command)]
        return objects

    def extend(self) -> tuple[Prebuilt, list[Receipt | None]]:
        common, objects, entries, probes = self.common, self.kernels() | self.libraries(), {}, {}
        for name, manager in MANAGERS.items():
            if not manager.extensions_among(self.extensions):
                continue
            objects[name] = [self.manager(manager), *common.objects[name][1:]]
            entries[name] = self.entries(manager)
            if common.needs:
                policy = [common.folder / "edf.o"] * (self.ranked and name == SCHEDULER)
                probes[name] = self.probe(self.stem(name), objects[name] + policy, entries[name])
        receipts = self.stage.finish()
        return replace(
            common,
            functions=self.functions,
            objects=common.objects | objects,
            entries=common.entries | entries,
            compile_commands=[*self.stage.compile_commands, *common.compile_commands],
            needs=common.needs | {name: needs_of(elf, entries[name]) for name, elf in probes.items()},
        ), receipts


def prebuild_for(system: System, traced: bool = False) -> Prebuilt:
    common = prebuild(system.board, traced, _is_ranked(system))
    if not system.extensions:
        return common
    folder = common.folder / "-".join(["with", *sorted(system.extensions)])
    record = folder / ("prebuilt" + "-ranked" * _is_ranked(system))
    with exclusively(folder):
        version = version_of_sources(system.board)
        kept: tuple[str, Prebuilt, list[Receipt | None]] | None = recall(record)
        if not (kept and kept[0] == version and all(map(Survey().holds, kept[2]))):
            kept = (version, *_Extender(system, common, folder, traced).extend())
            store(record, kept)
    return kept[1]


def library_of(system: System, component: Component, prebuilt: Prebuilt) -> list[Path]:
    """The extensions' objects come first, so that their weak names win over the library's."""
    names = [f"{extension}-{_HOLDER}" for extension in sorted(component.extensions)]
    names += [f"{extension}-{_EVERYONE}" for extension in sorted(system.extensions)]
    return [file for name in (*names, "library") for file in prebuilt.objects.get(name, ())]
