"""Compiles the script's libraries into archives: once for all users, or once for each."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from patina_rtos.compose.languages import cpp
from patina_rtos.compose.sources import compile_source
from patina_rtos.compose.stage import Stage, argument_file
from patina_rtos.compose.toolchain import binutil
from patina_rtos.files import write_if_changed
from patina_rtos.interface import View
from patina_rtos.interface.views import library_command
from patina_rtos.model import Component, Library, System


def _archive(stage: Stage, system: System, library: Library, command: tuple[str, ...], folder: Path) -> Path:
    is_quiet = not library.warnings
    members = [
        compile_source(
            stage,
            folder / f"{index}-{source.stem}.o",
            source,
            [*cpp.command_for(source, system, library, command), *["-Wno-error"] * is_quiet],
            is_quiet,
        )
        for index, source in enumerate(library.sources)
    ]
    # By a file, since a line has a limit. The wrapper of ar also indexes what -flto makes.
    names = write_if_changed(folder / "members", argument_file(members))
    archive = folder / "library.a"
    return stage.run(
        archive, [names, *members], ["rm", "-f", archive], [binutil("gcc-ar"), "rcsD", archive, f"@{names}"]
    )


def build_libraries(
    stage: Stage, system: System, views: Mapping[str, View], folder: Path, names: Iterable[str]
) -> dict[str, list[Path]]:
    """Gives all the archives of these components, those that were built elsewhere too."""
    built: dict[Path, Path] = {}

    def archive_for(library: Library, user: Component) -> Path:
        own = folder / library.name / user.name if library.per_user else folder / library.name
        if own not in built:
            command = library_command(system, library, (user, views[user.name]) if library.per_user else None)
            built[own] = _archive(stage, system, library, command, own)
        if not library.has_cpp:
            return built[own]
        pairs = cpp.names_file(system, user, views[user.name], folder / library.name / f"{user.name}.names")
        return cpp.with_c_names(stage, built[own], pairs, pairs.with_suffix(".a"))

    archives = {}
    for name, component in ((name, system.components[name]) for name in names):
        libraries = system.libraries_of(component)
        ready = dict.fromkeys(archive for each in (component, *libraries) for archive in each.archives)
        archives[name] = [
            *ready,
            *(archive_for(library, component) for library in libraries if library.sources),
        ]
    if built:
        stage.finish()
    return archives
