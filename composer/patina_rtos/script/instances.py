"""The packages that a script names, each with the options that it is given."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, TypeVar

from patina_rtos.board import Board
from patina_rtos.build_tables import BuildTable, NeedsTable
from patina_rtos.diagnostics import CompositionError, Diagnostic, Where, quote, suggest
from patina_rtos.document import Key, Origin
from patina_rtos.model import Instance
from patina_rtos.package.manifest import MANIFEST, Package, load_package, load_shipped, shipped_packages
from patina_rtos.package.outside import outside_source
from patina_rtos.package.registries import FetchFailed
from patina_rtos.package.settings import Setting, Value, WrongValue
from patina_rtos.script.draft import Draft
from patina_rtos.script.files import Finder, nearest_file
from patina_rtos.script.schema import ComponentTable, PackageKeys
from patina_rtos.tables import dotted, show

T = TypeVar("T", bound=BuildTable)

#: A manifest's and a script's are joined once each has found its files.
_JOINED = {*BuildTable.model_fields, "ldflags", "provides"}


class Given(NamedTuple):
    key: Key
    written: object


def with_defaults(table: T, instance: Instance | None) -> T:
    """The script's table, with its package's value for each key that it leaves out."""
    if not instance:
        return table
    defaults = instance.package.table
    update = {
        key: getattr(defaults, key) for key in defaults.model_fields_set - table.model_fields_set - _JOINED
    }
    if isinstance(table, ComponentTable) and isinstance(defaults, NeedsTable):
        needed, given = (each.limits.model_dump(exclude_none=True) for each in (defaults, table))
        needed |= instance.driver.limits.model_dump(exclude_none=True) if instance.driver else {}
        if table.driver:  # That spelling only ever raises a limit.
            given = {limit: max(value, needed.get(limit, 0)) for limit, value in given.items()}
        update["limits"] = table.limits.model_copy(update=needed | given)
        update |= {
            key: getattr(defaults, key) | getattr(table, key) for key in ("indirect_calls", "recursion")
        }
    return table.model_copy(update=update)


def read_settings(
    draft: Draft,
    board: Board,
    noun: str,
    package: Package,
    given: Mapping[str, Given],
    table: Key,
    pins: int | None = None,
) -> dict[str, Value]:
    """Options or rights, in the manifest's order. `table` is where a missing one belongs.

    `pins` is how many the package's device has.
    """
    settings: Mapping[str, Setting] = package.manifest.option if noun == "option" else package.manifest.access
    for name in (name for name in given if name not in settings):
        message = f"unknown {noun} {quote(name)} of package {quote(package.name)}"
        draft.refuse(given[name].key, message, suggest(name, settings) if settings else "it has none")
    values = {}
    for name, setting in settings.items():
        key, written = given.get(name, Given((*table, name), setting.default))
        if written is None:
            if not draft.is_wrong(*map(str, table[:3])):
                message = f"[{dotted(table[:2])}] needs {dotted(key[2:])}, for package {quote(package.name)}"
                draft.refuse(table, message, f"its type is {setting.type}")
            continue
        try:
            values[name] = setting.among(pins).read(written, board.labels)
        except WrongValue as wrong:
            subject = f"{dotted(key[2:])} = {show(written)}"
            if wrong.index is not None and isinstance(written, list):
                subject, key = (
                    f"{dotted(key[2:])}: the entry {show(written[wrong.index])}",
                    (*key, wrong.index),
                )
            draft.refuse(key, f"{subject} {wrong}", wrong.hint)
    return values


class Instances:
    """None stands for a table with no package, and for one whose package could not be opened."""

    def __init__(self, draft: Draft, board: Board) -> None:
        self._draft, self._board = draft, board
        self._packages: dict[Path, Package] = {}

    def of(self, key: Key, table: PackageKeys) -> Instance | None:
        draft = self._draft
        given = {name: Given((*key, "options", name), value) for name, value in table.options.items()}
        spelling, written = "package", table.package
        if isinstance(table, ComponentTable):
            self._check_spellings(key, table)
            if table.driver:
                spelling, written = "driver", table.driver
            if table.baud is not None:
                given["baud"] = Given((*key, "baud"), table.baud)
        if not written:
            is_unknown = any(draft.is_wrong(*map(str, key), each) for each in ("package", "driver"))
            for idle in () if is_unknown else sorted({"options", "source", "baud"} & table.model_fields_set):
                draft.refuse((*key, idle), f"{idle} belongs to a {key[0]} with a `package`")
            return None
        package = self._open(written, str(key[0]), draft.document, (*key, spelling))
        if not package:
            return None
        options = read_settings(draft, self._board, "option", package, given, (*key, "options"))
        return self._with_source(package, options, key, table.source)

    def implied(self, table: PackageKeys, origin: Origin, key: Key) -> Instance | None:
        """Of a library that `libraries` names with no table in the script."""
        if not (package := self._open(str(table.package), "library", origin, key)):
            return None
        settings = package.manifest.option
        if missing := [name for name, setting in settings.items() if setting.default is None]:
            message = f"libraries: {quote(package.name)} needs the option {quote(missing[0])}"
            hint = "give it a [library] table with `package` and `options`"
            self._draft.diagnostics.append(Diagnostic(origin.where(*key), message, hint))
            return None
        options = {name: setting.read(setting.default, {}) for name, setting in settings.items()}
        return self._with_source(package, options, ("library", package.name), None)

    def _check_spellings(self, key: Key, table: ComponentTable) -> None:
        draft = self._draft
        if table.baud is not None and "baud" in table.options:
            draft.refuse((*key, "baud"), "baud is another spelling of options.baud", "give one of them")
        if not table.driver:
            return
        if table.package:
            draft.refuse((*key, "driver"), "driver is another spelling of package", "give one of them")
        for own in sorted({"sources", "provides"} & table.model_fields_set):
            draft.refuse((*key, own), f"{own}: a component with `driver` gets these from Patina")
        if draft.system.exit_with == key[1]:
            draft.refuse(("system", "exit_with"), f"exit_with: driver {quote(str(key[1]))} never ends")

    def _open(self, written: str, kind: str, origin: Origin, key: Key) -> Package | None:
        spelling, beside = key[-2 if isinstance(key[-1], int) else -1], origin.folder_of(*key)
        is_folder = ("/" in written or written in (".", "..")) and spelling != "driver"
        folder = beside / written if is_folder else shipped_packages().get(written)
        if folder is None:
            names = [name for name, package in load_shipped().items() if package.kind == kind]
            problem, hint = "is not a shipped package", suggest(written, names)
            if "\\" in written or os.path.isfile(beside / written / MANIFEST):
                hint = f'for a folder write package = "./{written.replace(chr(92), "/").removeprefix("./")}"'
        elif not os.path.isfile(folder / MANIFEST):
            problem = f"is not a folder with a {MANIFEST}"
            hint = "name the folder" if os.path.isfile(folder) else None
            hint = hint or (None if os.path.isdir(folder) else nearest_file(beside, written, ("",)))
        elif not (package := self._load(folder)) or package.kind == kind:
            return package
        else:
            problem, hint = f"is a {package.kind}, not a {kind}", f"name it in a [{package.kind}.NAME] table"
        shown = str(Where(Path(written))) if spelling == "libraries" else written  # which is resolved by now
        self._draft.diagnostics.append(
            Diagnostic(origin.where(*key), f"{spelling}: {quote(shown)} {problem}", hint)
        )
        return None

    def _load(self, folder: Path) -> Package | None:
        try:
            if folder not in self._packages:
                self._packages[folder] = load_package(folder)
        except CompositionError as error:
            self._draft.diagnostics += error.diagnostics
        return self._packages.get(folder)

    def _with_source(
        self, package: Package, options: Mapping[str, Value], key: Key, own_copy: str | None
    ) -> Instance | None:
        draft, pin = self._draft, package.manifest.source
        if not pin:
            if own_copy:
                draft.refuse((*key, "source"), f"source: package {quote(package.name)} has no outside source")
            return Instance(package, options)
        if own_copy:
            [folder] = Finder(draft.document, key, draft.findings).folders("source", [own_copy])
            return Instance(package, options, folder, has_own_copy=True) if os.path.isdir(folder) else None
        try:
            return Instance(package, options, outside_source(pin))
        except FetchFailed as failure:
            hint = f'to use your own copy, give [{dotted(key)}] its `package` and source = "FOLDER"'
            message = f"cannot use {pin} from {pin.registry}: {failure}"
            draft.diagnostics.append(Diagnostic(package.document.where("source"), message, hint))
            return None
