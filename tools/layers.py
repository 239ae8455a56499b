"""Checks that dependencies point one way, and that the core names none of the parts that plug into it.

docs/architecture.md gives the layers. This reads text and compiles nothing, so it takes a second.
"""

import ast
import re
import sys
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

#: What a file may include, besides the files of its own part.
_MAY_INCLUDE = {
    "interfaces": ("interfaces",),
    "lib": ("interfaces", "lib"),
    "chips": ("interfaces", "lib"),
    "kernel": ("interfaces", "lib", "chips", "kernel"),
    "components": ("interfaces", "lib", "chips"),
    "packages": ("interfaces/api",),
}
#: A standard header that these complete is still the C library's.
_STANDARD = ("lib/libc/include", "packages/posix/include")
_COMPOSER = Path("composer/patina_rtos")
#: These stand beside the composer's core, which is all the rest.
_TOOLS = {
    *("__main__", "cli", "commands", "bench", "debug", "faults", "report", "trace"),
    *("demangle", "images", "monitor", "sbom", "keyboard", "screen", "thread_names"),
    *("qemu", "renode", "emulator", "emulator_console", "probe"),
    *("forwarding", "frames", "storage"),
}

_INCLUDE = re.compile(r'^#\s*include\s*[<"]([^>"]+)', re.MULTILINE)
_PROSE = re.compile(r'/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.DOTALL)
_FUNCTION = re.compile(r"^(?!static|\w+_INLINE)\w[^;{}=#]*?\b(\w+)\((?:[^;{}()]|\([^()]*\))*\)\s*\{", re.M)
_VARIABLE = re.compile(r"^(?!static|extern|typedef)\w[\w ]* \**(\w+)(?: = .*)?;", re.MULTILINE)

_Edges = Mapping[Path, set[Path]]


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8")


def _part(file: Path) -> Path:
    return Path(*file.parts[:2])


def _is_offered(header: Path, to: Path) -> bool:
    """A package's include folder is for its users, which may be other packages."""
    return header.parts[0] == to.parts[0] == "packages" and header.parts[2] == "include"


def _cycle(edges: _Edges, how: str) -> Iterator[str]:
    try:
        TopologicalSorter({node: others - {node} for node, others in edges.items()}).prepare()
    except CycleError as error:
        yield f"these {how} each other in a circle: {' -> '.join(map(str, reversed(error.args[1])))}"


class Tree:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.c_files = self.files(*(f"{top}/**/*.[chS]" for top in _MAY_INCLUDE))
        self.modules = self.files(f"{_COMPOSER}/**/*.py")

    def files(self, *patterns: str) -> list[Path]:
        return sorted(file.relative_to(self.root) for pattern in patterns for file in self.root.glob(pattern))

    def candidates(self, file: Path, name: str) -> list[Path]:
        """Several if the build chooses among folders, and none for a header that is not the project's."""
        beside = (self.root / file.parent / name).resolve()
        if beside.is_file() and beside.is_relative_to(self.root):
            return [beside.relative_to(self.root)]
        found = [other for other in self.c_files if str(other).endswith(f"/{name}")]
        return [other for other in found if _part(other) == _part(file)] or found

    def check_includes(self) -> Iterator[str]:
        edges: dict[Path, set[Path]] = {}
        for file in self.c_files:
            allowed = [_part(file), *map(Path, _MAY_INCLUDE[file.parts[0]])]
            for name in _INCLUDE.findall(_text(self.root / file)):
                found = [o for o in self.candidates(file, name) if not any(map(o.is_relative_to, _STANDARD))]
                within = [o for o in found if any(map(o.is_relative_to, allowed)) or _is_offered(o, file)]
                if found and not within:
                    yield f"{file} includes {found[0]}, which its layer may not"
                edges.setdefault(file, set()).update(within)
        yield from _cycle(edges, "include")
        yield from self._check_libraries(edges, "include")

    def _check_libraries(self, edges: _Edges, how: str) -> Iterator[str]:
        folders: dict[Path, set[Path]] = {}
        for file in (file for file in edges if file.parts[0] == "lib"):
            folders.setdefault(_part(file), set()).update(map(_part, edges[file]))
        return _cycle(folders, how)

    def _uses(self, sources: Iterable[Path]) -> _Edges:
        code = {source: _PROSE.sub("", _text(self.root / source)) for source in sources}
        defined = {
            source: {*(f"{name}(" for name in _FUNCTION.findall(text)), *_VARIABLE.findall(text)}
            for source, text in code.items()
        }
        used = {s: set(re.findall(r"(?<![.>])\b\w+\(?", text)) - defined[s] for s, text in code.items()}
        return {source: {other for other in code if used[source] & defined[other]} for source in code}

    def check_calls(self) -> Iterator[str]:
        """One header for a whole part hides a circle from the check of includes."""
        for part in self.files("components/*", "chips/*"):
            yield from _cycle(self._uses(self.files(f"{part}/**/*.c")), "call")
        library = self._uses(self.files("lib/**/*.c"))
        yield from _cycle(library, "call")
        yield from self._check_libraries(library, "call")

    def _imports(self, module: Path) -> set[Path]:
        names = set()
        for node in ast.walk(ast.parse(_text(self.root / module))):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                names |= {f"{node.module}.{alias.name}" for alias in node.names}
        found = set()
        for path in (_COMPOSER.parent / name.replace(".", "/") for name in names):
            ways = (way for p in (path, path.parent) for way in (Path(f"{p}.py"), p / "__init__.py"))
            found |= {next((way for way in ways if way in self.modules), module)}
        return found

    def check_imports(self) -> Iterator[str]:
        edges = {module: self._imports(module) for module in self.modules}
        yield from _cycle(edges, "import")
        for module in filter(_is_core, self.modules):
            tools = sorted(other for other in edges[module] if not _is_core(other))
            yield from (f"{module} is in the core, and imports the tool {tool}" for tool in tools)

    def _mentions(
        self,
        files: Iterable[Path],
        names: Iterable[str],
        kind: str,
        around: tuple[str, str] = ("(?<![a-z])", "(?![a-z])"),
    ) -> Iterator[str]:
        """As a word or a part of a name: `chanmgr_open` and `DOMAIN_CHANMGR` both count."""
        word = re.compile(f"({'|'.join(map(re.escape, names))})".join(around), re.IGNORECASE)
        for file in files:
            for number, line in enumerate(_text(self.root / file).splitlines(), 1):
                yield from (f"{file}:{number} names the {kind} {name}" for name in word.findall(line))

    def check_names(self) -> Iterator[str]:
        manifests = self.files("components/*/manager.toml")
        managers = {file.parent.name: tomllib.loads(_text(self.root / file)) for file in manifests}
        optional = [name for name, manifest in managers.items() if manifest.get("optional")]
        optional += self._folders("components/*/specialist.toml")
        core = list(filter(_is_core, self.modules))
        yield from self._mentions(core, optional, "optional manager")
        # A package may be named by a common word, which prose and variables are free to use.
        packages = set(self._folders("packages/*/package.toml")) - {"flash"}  # also a key of a chip's file
        yield from self._mentions(core, packages, "package", ("[\"'/]", "[\"'/.]"))
        yield from self._mentions(self.modules, self._folders("chips/*/chip.toml"), "chip")
        # The kernel prints its panic on the console, which is there a device and not the manager.
        kernel = self.files("kernel/**/*.[chS]", "interfaces/kernel/*.h", "chips/**/*.[chS]")
        yield from self._mentions(kernel, managers.keys() - {"console"}, "manager")
        scheduler = self.files("components/sched/**/*.[ch]")
        yield from self._mentions(scheduler, managers.keys() - {"sched", "console"}, "manager")

    def _folders(self, pattern: str) -> list[str]:
        return [file.parent.name for file in self.files(pattern)]


def _is_core(module: Path) -> bool:
    return module.relative_to(_COMPOSER).parts[0].removesuffix(".py") not in _TOOLS


def faults(root: Path) -> list[str]:
    tree = Tree(root.resolve())
    return [*tree.check_includes(), *tree.check_calls(), *tree.check_imports(), *tree.check_names()]


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1])) or None)
