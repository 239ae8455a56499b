"""A script on top of those that it imports, and the command line's --set on top of all."""

import datetime
import os
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from patina_rtos import limits
from patina_rtos.diagnostics import CompositionError, Diagnostic, Where, quote
from patina_rtos.document import Document, Key, Origin
from patina_rtos.script.files import absolute, nearest_file
from patina_rtos.script.schema import Script
from patina_rtos.tables import validate


@dataclass(frozen=True)
class _Override:
    key: str

    def where(self, *key: str | int) -> Where:
        return Where(Path(f"--set {self.key}"))

    def folder_of(self, *key: str | int) -> Path:
        return Path.cwd()


class Layers:
    """Tables merge key by key. Any other value, a list too, replaces the one below."""

    def __init__(self, path: Path, overrides: Sequence[str] = ()) -> None:
        self.path = path
        self.values: dict[str, Any] = {}
        self._writers: dict[Key, Origin] = {}
        self._seen: set[str] = set()
        self._read(path, ())
        for text in overrides:
            origin, values = _parse_override(text)
            self._merge(self.values, values, (), origin)

    def where(self, *key: str | int) -> Where:
        return self._writer(key).where(*key)

    def folder_of(self, *key: str | int) -> Path:
        return self._writer(key).folder_of(*key)

    def _writer(self, key: Key) -> Origin:
        while key not in self._writers:
            key = key[:-1]
        return self._writers[key]

    def _read(self, path: Path, importers: tuple[Path, ...]) -> None:
        self._seen.add(os.path.realpath(path))
        document, chain = Document(path), (*importers, path)
        values = dict(document.values)
        names = (
            validate(Script, document, {"import": values.pop("import")}).imports if "import" in values else []
        )
        for index, name in enumerate(names):
            imported = self._find(name, chain, document, index)
            # One that two others import is read once, so that it does not undo what the first changed.
            if os.path.realpath(imported) not in self._seen:
                self._read(imported, chain)
        self._merge(self.values, values, (), document)
        self._writers[()] = document

    def _find(self, name: str, chain: tuple[Path, ...], importer: Document, index: int) -> Path:
        folder, hint = importer.path.parent, None
        path = absolute(folder / name / "system.toml" if os.path.isdir(folder / name) else folder / name)
        real, real_chain = os.path.realpath(path), [os.path.realpath(each) for each in chain]
        if not os.path.isfile(path):
            problem, hint = f"{quote(name)} is not a script", nearest_file(folder, name, (".toml",))
        elif real in real_chain:
            cycle = (*chain[real_chain.index(real) :], path)
            problem = f"forms a cycle: {' -> '.join(str(Where(each)) for each in cycle)}"
        elif len(chain) > limits.IMPORT_DEPTH:
            problem = f"{quote(name)} lies deeper than the limit of {limits.IMPORT_DEPTH} imports"
        elif len(self._seen) > limits.IMPORTED_FILES and real not in self._seen:
            problem = f"{quote(name)} is past the limit of {limits.IMPORTED_FILES} imported files"
        else:
            return path
        raise CompositionError(Diagnostic(importer.where("import", index), f"import {problem}", hint))

    def _merge(self, below: dict[str, Any], above: dict[str, Any], table: Key, origin: Origin) -> None:
        for name, value in above.items():
            key = (*table, name)
            if isinstance(value, dict) and len(key) < limits.KEY_DEPTH:
                if not isinstance(below.get(name), dict):
                    below[name] = {}
                self._merge(below[name], value, key, origin)
            else:
                if isinstance(below.get(name), dict):
                    self._writers = {k: w for k, w in self._writers.items() if k[: len(key)] != key}
                below[name] = value
            self._writers[key] = origin


def _toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return {}


def _parse_override(text: str) -> tuple[_Override, dict[str, Any]]:
    """What is not a TOML value is a string, since the shell takes the quotes away."""
    key, equals, written = (part.strip() for part in text.partition("="))
    values = _toml(f"{key} = 0") if equals and key.isprintable() and not key.startswith("[") else {}
    if not values:
        hint = "write KEY=VALUE, as in component.app.priority=20"
        raise CompositionError(Diagnostic(None, f"--set {quote(text)} names no key and value", hint))
    origin, parsed = _Override(key), _toml(f"value = {written}")
    if "import" in values:
        raise CompositionError(Diagnostic(origin.where(), "only a script can import another"))
    if not parsed and written.startswith(("[", "{", '"')):
        hint = f'keep its quotes from the shell, as in --set \'{key}=["a", "b"]\''
        raise CompositionError(Diagnostic(origin.where(), f"{quote(written)} is not valid TOML", hint))
    is_value = len(parsed) == 1 and not isinstance(parsed["value"], datetime.date | datetime.time)
    table = values
    while isinstance(table[name := next(iter(table))], dict):
        table = table[name]
    table[name] = parsed["value"] if is_value else written
    return origin, values
