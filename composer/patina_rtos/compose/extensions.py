"""What only some systems have in their library. variants.py builds their managers and kernel."""

from dataclasses import replace
from pathlib import Path

from patina_rtos.compiler import LIBC_FLAGS
from patina_rtos.compose.library import SEALED_FLAG, build_library
from patina_rtos.compose.prebuilt import Builder, Prebuilt, cached, prebuild
from patina_rtos.compose.stage import Stage
from patina_rtos.compose.toolchain import extension_macros, system_compiler
from patina_rtos.freshness import Receipt
from patina_rtos.model import Component, System
from patina_rtos.paths import SOURCE_ROOT

#: In lib/extensions/NAME/: for the components that have the extension, and for all of their system.
_HOLDER, _EVERYONE = "holder", "everyone"
#: Before the name of what a sealed component links in place of the usual.
_SEALED = "sealed-"

_Built = tuple[Prebuilt, list[Receipt | None]]


def _compiler(system: System, common: Prebuilt) -> list[str]:
    return [*system_compiler(system.board, common.folder), *["-DPATINA_TRACE"] * common.traced]


def _extend(system: System, common: Prebuilt, folder: Path) -> _Built:
    stage, objects = Stage(folder, "library"), {}
    command = [*_compiler(system, common), "-fstack-clash-protection", *LIBC_FLAGS]
    command += [f"-D{macro}" for macro in extension_macros(system.extensions)]
    commands = {"": command} | ({_SEALED: [*command, SEALED_FLAG]} if "sealed" in system.extensions else {})
    for extension in sorted(system.extensions):
        for audience in (_HOLDER, _EVERYONE):
            source = SOURCE_ROOT / f"lib/extensions/{extension}/{audience}.c"
            for prefix, own in commands.items() if source.exists() else ():
                name = f"{prefix}{extension}-{audience}"
                objects[name] = [stage.compile(folder / f"{name}.o", source, own)]
    receipts = stage.finish()
    added = {name: f for name, f in common.extension_functions.items() if f.extension in system.extensions}
    return replace(
        common,
        functions=common.functions | added,
        objects=common.objects | objects,
        compile_commands=[*stage.compile_commands, *common.compile_commands],
    ), receipts


def _sealed_library(
    system: System, common: Prebuilt, folder: Path
) -> tuple[list[Path], list[Receipt | None]]:
    builder = Builder(system.board, folder, common.traced, ranked=False)
    command = [*_compiler(system, common), SEALED_FLAG]
    objects = build_library(builder.stage, system.board, command, builder.lifecycle_stubs())
    return [*objects, common.folder / "memory.o"], builder.stage.finish()


def prebuild_for(system: System, traced: bool = False) -> Prebuilt:
    common = prebuild(system.board, traced, system.is_ranked)
    if not system.extensions:
        return common
    folder, sealed = common.folder / "-".join(["with", *sorted(system.extensions)]), common.folder / "sealed"
    record = folder / ("prebuilt" + "-ranked" * system.is_ranked)
    extended = cached(record, common.version, lambda: _extend(system, common, folder))
    if "sealed" not in system.extensions:
        return extended
    library = cached(sealed / "library", common.version, lambda: _sealed_library(system, common, sealed))
    return replace(extended, objects=extended.objects | {f"{_SEALED}library": library})


def library_of(system: System, component: Component, prebuilt: Prebuilt) -> list[Path]:
    """The extensions' objects come first, so that their weak names win over the library's."""
    names = [f"{extension}-{_HOLDER}" for extension in sorted(component.extensions)]
    names += [f"{extension}-{_EVERYONE}" for extension in sorted(system.extensions)]
    prefix = _SEALED * component.sealed
    return [file for name in (*names, "library") for file in prebuilt.objects.get(prefix + name, ())]
