"""A script's tables, each checked alone, so that one mistake hides no other."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, TypeVar

from patina_rtos import limits
from patina_rtos.device import DeviceTable
from patina_rtos.diagnostics import CompositionError, Diagnostic, Findings, quote, raise_if_any, suggest
from patina_rtos.document import Key
from patina_rtos.script.layers import Layers
from patina_rtos.script.schema import (
    ChannelTable,
    ComponentTable,
    LibraryTable,
    RegionTable,
    Script,
    SystemTable,
    TaskTable,
)
from patina_rtos.tables import Table, Validated, check_name

T = TypeVar("T", bound=Table)

_MOST = {
    "component": limits.COMPONENTS,
    "channel": limits.CHANNELS,
    "region": limits.REGIONS,
    "device": limits.DEVICES,
    "task": limits.TASKS,
    "library": limits.LIBRARIES,
}
_SECTIONS = [field.alias or name for name, field in Script.model_fields.items()]


class Draft:
    """A wrong key reads as its default here, and a table without a good required key is left out."""

    def __init__(self, document: Layers) -> None:
        self.document = document
        self.findings = Findings()
        self.diagnostics = self.findings.mistakes
        self._wrong: set[Key] = set()
        _refuse_composite(document)
        raise_if_any(self._check_counts())

        self.diagnostics += self._check_sections()
        self.system = self._validate(SystemTable, ("system",), self.section("system")) or SystemTable()
        self.components = self._tables("component", ComponentTable)
        self.libraries = self._tables("library", LibraryTable)
        self.channels = self._tables("channel", ChannelTable)
        self.regions = self._tables("region", RegionTable)
        self.devices = self._tables("device", DeviceTable)
        self.tasks = self._tables("task", TaskTable)

    def section(self, kind: str) -> dict[str, Any]:
        """As written, the tables with mistakes included."""
        section = self.document.values.get(kind)
        return section if isinstance(section, dict) else {}

    def is_wrong(self, *key: str) -> bool:
        """The key was reported already, and nothing more should be concluded from its value."""
        return key in self._wrong

    def mistake(self, key: Key, message: str, hint: str | None = None) -> Diagnostic:
        return Diagnostic(self.document.where(*key), message, hint)

    def refuse(self, key: Key, message: str, hint: str | None = None) -> None:
        self.diagnostics.append(self.mistake(key, message, hint))

    def _check_counts(self) -> Iterator[Diagnostic]:
        for kind, most in _MOST.items():
            names = list(self.section(kind))
            if len(names) > most:
                kinds = re.sub("y$", "ie", kind) + "s"
                message = f"the script has {len(names)} {kinds}, and the limit is {most}"
                yield self.mistake((kind, names[most]), message)

    def _check_sections(self) -> Iterator[Diagnostic]:
        for kind, value in self.document.values.items():
            if kind in SystemTable.model_fields:
                yield self.mistake((kind,), f"the key {quote(kind)} belongs under [system]")
            elif kind not in _SECTIONS:
                what = "table" if isinstance(value, dict) else "top-level key"
                yield self.mistake((kind,), f"unknown {what} {quote(kind)}", suggest(kind, _SECTIONS))
            elif not isinstance(value, dict):
                heading = "[system]" if kind == "system" else f"[{kind}.NAME]"
                yield self.mistake((kind,), f"{quote(kind)} must be written as the table {heading}")

    def _tables(self, kind: str, schema: type[T]) -> dict[str, T]:
        tables = {}
        for name, values in self.section(kind).items():
            if not isinstance(values, dict):
                message = f"{quote(name)} is not a {kind}'s table"
                hint = f"each {kind} begins with [{kind}.NAME], in single brackets"
                self.diagnostics.append(self.mistake((kind, name), message, hint))
                continue
            self.diagnostics += check_name(self.document, kind, name)
            if table := self._validate(schema, (kind, name), values):
                tables[name] = table
        return tables

    def _validate(self, schema: type[T], key: Key, values: dict[str, Any]) -> T | None:
        if "import" in values:
            self.refuse((*key, "import"), "the key 'import' belongs at the top of the file, before any table")
            values = {name: value for name, value in values.items() if name != "import"}
        validated = Validated(schema, self.document, key, values)
        self.diagnostics += (_with_hint(each, values) for each in validated.diagnostics)
        self._wrong |= {(*key, wrong) for wrong in validated.bad_keys}
        return validated.table


def _with_hint(mistake: Diagnostic, table: dict[str, Any]) -> Diagnostic:
    """For an option or a right that stands one table too high."""
    if mistake.hint:
        return mistake
    if "package" in table and (
        found := re.match(r"unknown key '([\w-]+)' in \[\w+\.[\w-]+\]", mistake.message)
    ):
        return replace(mistake, hint=f"for an option of the package, write options.{found[1]}")
    if re.fullmatch(r"access\.[\w-]+ = .* must be a table", mistake.message):
        return replace(mistake, hint="write access.SERVER = { RIGHT = VALUE }")
    return mistake


def _refuse_composite(document: Layers) -> None:
    if isinstance(document.values.get("components"), list):
        message = "[[components]] is the format of a Composite script"
        hint = "docs/from-composite.md shows how to rewrite it with [component.NAME] tables"
        raise CompositionError(Diagnostic(document.where("components"), message, hint))
