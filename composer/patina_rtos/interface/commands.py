"""The command that compiles an application's sources, or a library's."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from patina_rtos.c_text import include_line
from patina_rtos.compiler import (
    DEBUG_FLAGS,
    LIBC_FLAGS,
    PUBLIC_HEADERS,
    common_flags,
    compiler,
    system_folders,
)
from patina_rtos.files import write_if_changed
from patina_rtos.freshness import fingerprint
from patina_rtos.model import Build, Component, Library, System, program_symbol
from patina_rtos.package.header import package_header
from patina_rtos.paths import cache_dir


def header_folder(headers: Mapping[str, str]) -> Path:
    """Holds just these texts, by name. Other texts get another folder, so builds never disturb each other."""
    folder = cache_dir() / "headers" / fingerprint(headers)
    for name, text in headers.items():
        write_if_changed(folder / name, text)
    return folder


def _is_system_name(name: str) -> bool:
    return any((top / name).exists() for top in (*system_folders(), PUBLIC_HEADERS))


def _library_flags(libraries: Iterable[Library]) -> Iterator[str]:
    """GCC is silent about the headers of a system folder, but finds the C library's before them."""
    for library in libraries:
        for folder in library.include:
            is_quiet = not (
                library.warnings or any(_is_system_name(entry.name) for entry in folder.iterdir())
            )
            yield f"-isystem{folder}" if is_quiet else f"-I{folder}"


def _served_flags(system: System, component: Component | None, own: Sequence[Path]) -> Iterator[str]:
    """Served headers come last, so as to hide nothing. But in quotes, a name of the C library's is theirs."""
    servers = [system.components[name] for name in component.servers] if component else []
    served = [header for owner in (component, *servers) if owner for header in owner.provides]
    if namesakes := [header for header in served if _is_system_name(header.name)]:
        # The header's own folder may have other files, which must hide nothing.
        forwarding = (header_folder({header.name: include_line(header)}) for header in namesakes)
        yield from (f"-iquote{folder}" for folder in (*own, *forwarding))
    folders = [header.parent for header in served]
    folders += [path for s in servers for each in (s, *system.libraries_of(s)) for path in each.include]
    # So that a call outside `uses` is refused as that, and not as a missing header.
    folders += [header.parent for other in system.components.values() for header in other.provides]
    libraries = system.libraries_of(component) if component else []
    if component and any(library.per_user for library in libraries):  # Such a one may look for its settings.
        beside = (*(source.parent for source in component.sources), system.script.parent)
        folders += [folder for folder in beside if folder not in own]
    # GCC would forget the earlier place of a folder that is named again here.
    earlier = {path for library in libraries for path in library.include}
    yield from (f"-idirafter{folder}" for folder in dict.fromkeys(folders) if folder not in earlier)


def _short_file_names(builds: Iterable[Build]) -> Iterator[str]:
    """__FILE__ goes into the image, which must not depend on where the cache or Patina lies."""
    for instance in filter(None, (build.instance for build in builds)):
        package = instance.package
        for folder in filter(None, (package.folder if package.is_shipped else None, instance.outside)):
            yield f"-fmacro-prefix-map={folder}/={package.name.replace('=', '-')}/"


def _program_header(source: Path) -> str:
    symbol = program_symbol(source)
    declarations = f"extern const unsigned char {symbol}[];\nextern const __SIZE_TYPE__ {symbol}_size;\n"
    return f'#ifdef __cplusplus\nextern "C" {{\n#endif\n{declarations}#ifdef __cplusplus\n}}\n#endif\n'


def compile_command(
    system: System, build: Build, user: Component | None, defines: Mapping[str, str]
) -> tuple[str, ...]:
    """To be run in the script's folder. `user` is the one component that the code is for, if there is one."""
    own = [*system.common.include, *(user.include if user else ()), *build.include]
    if build.instance:
        own.insert(0, header_folder({"package.h": package_header(system, build, user)}))
    if build.programs:
        own.append(header_folder({f"{each.stem}.h": _program_header(each) for each in build.programs}))
    libraries = {
        library.name: library for each in (build, user) if each for library in system.libraries_of(each)
    }
    return (
        *compiler(system.board),
        *common_flags(),
        "-fstack-clash-protection",
        "-Werror=implicit-function-declaration",
        f"-fmacro-prefix-map={system.script.parent}/=",
        *_short_file_names((build, *libraries.values())),
        *(f"-I{folder}" for folder in dict.fromkeys(own)),
        *_library_flags(library for library in libraries.values() if library is not build),
        *_served_flags(system, user, own),
        *([f"-DPATINA_LOG_LEVEL_=PATINA_LOG_{user.log_level.upper()}"] if user else []),
        *(f"-D{name}={value}" for name, value in defines.items()),
        *system.common.cflags,
        *build.cflags,
        *LIBC_FLAGS,
        *DEBUG_FLAGS,
    )


def library_defines(system: System, user: Build) -> dict[str, str]:
    """Those that a user has from its libraries. The nearest library wins."""
    return {
        name: value for each in reversed(system.libraries_of(user)) for name, value in each.defines.items()
    }
