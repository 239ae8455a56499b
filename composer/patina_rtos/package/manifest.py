"""A package's folder, and its package.toml."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from pydantic import Field

from patina_rtos import limits
from patina_rtos.build_tables import BuildTable, LibraryBuildTable, NeedsTable
from patina_rtos.diagnostics import Diagnostic, quote, raise_if_any, suggest
from patina_rtos.document import Document, Key
from patina_rtos.limits import INTERRUPTS_PER_DEVICE
from patina_rtos.package.flags import unsafe_flags
from patina_rtos.package.outside import Pin
from patina_rtos.package.settings import Right, Setting
from patina_rtos.paths import shipped
from patina_rtos.tables import LimitsTable, Table, Text, between, check_version, validate

FORMAT_VERSION = 1
MANIFEST = "package.toml"

#: Tables of a script, and keys of its components, by which it grants something.
_SCRIPT_TABLES = ("import", "system", "device", "channel", "region", "task")
_GRANTS = (
    *("may_reboot", "may_inspect", "may_restart", "stdin", "updates", "slot", "sealed"),
    *("priority", "max_priority", "devices", "uses", "starts", "access", "pins"),
)
_C_WORDS = re.compile(
    "asm|auto|bool|break|case|char|class|const|continue|default|delete|do|double|else|enum|errno|extern|false"
    "|float|for|goto|if|inline|int|long|new|private|public|register|restrict|return|short|signed|sizeof|static"
    "|std(in|out|err)|struct|switch|true|typedef|typeof|union|unsigned|void|volatile|while"
)
_NAME = re.compile(rf"[A-Za-z][\w-]{{0,{limits.NAME_LENGTH - 1}}}", re.ASCII)
_WIDEST_SECOND_DIVISOR = 1 << 16

_Span = Annotated[list[Annotated[int, between(1, 1 << 32)]], Field(min_length=2, max_length=2)]


class DriverTable(BuildTable):
    """What is added for one kind of device."""

    interrupts: Annotated[int, between(0, INTERRUPTS_PER_DEVICE)] = 0  # the fewest that it needs
    companion: Text | None = None  # the compatible string of a second device that it needs
    pins: Annotated[int, between(1, 1 << 16)] | None = None  # how many it has
    limits: LimitsTable = Field(default_factory=LimitsTable)
    #: For an option that is a rate: the least and the most of each divisor of the device's clock.
    divide: dict[str, Annotated[dict[str, _Span], Field(min_length=1, max_length=2)]] = Field({})


class Manifest(Table):
    """docs/packages.md explains the keys."""

    version: int
    description: Text
    licence: Text | None = None
    component: NeedsTable | None = None
    library: LibraryBuildTable | None = None
    driver: dict[Text, DriverTable] = Field({})
    option: dict[str, Setting] = Field({}, max_length=limits.SETTINGS)
    access: dict[str, Right] = Field({}, max_length=limits.SETTINGS)
    source: Pin | None = None


@dataclass(frozen=True)
class Package:
    folder: Path
    manifest: Manifest
    document: Document = field(repr=False, compare=False)

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def is_shipped(self) -> bool:
        return self.folder in shipped_packages().values()

    @property
    def kind(self) -> str:
        return "library" if self.manifest.library else "component"

    @property
    def table(self) -> BuildTable:
        table = self.manifest.library or self.manifest.component
        assert table
        return table


def shipped_packages() -> dict[str, Path]:
    return shipped("packages", MANIFEST)


def load_shipped() -> dict[str, Package]:
    return {name: load_package(folder) for name, folder in shipped_packages().items()}


def load_package(folder: Path) -> Package:
    document = Document(Path(os.path.realpath(folder), MANIFEST))
    check_version(document, "manifests", range(1, FORMAT_VERSION + 1))
    raise_if_any(_check_grants(document))
    manifest = validate(Manifest, document, document.values)
    raise_if_any(Diagnostic(document.where(*key), message, hint) for key, message, hint in _check(manifest))
    return Package(document.path.parent, manifest, document)


def c_name(name: str) -> str:
    return name.replace("-", "_")


def _check_grants(document: Document) -> Iterator[Diagnostic]:
    keys: list[Key] = [(name,) for name in _SCRIPT_TABLES if name in document.values]
    for kind in ("component", "library"):
        if isinstance(table := document.values.get(kind), dict):
            keys += [(kind, name) for name in _GRANTS if name in table]
            if (policy := table.get("on_fault")) in ("halt", "reboot"):
                message = f'a manifest may not set on_fault = "{policy}", which ends other components'
                yield Diagnostic(document.where(kind, "on_fault"), message, "set it in the script")
    for key in keys:
        message = f"a manifest may not set {quote(str(key[-1]))}, because only the script grants rights"
        yield Diagnostic(document.where(*key), message, "set it in the script")


_Fault = tuple[Key, str, str | None]


def _check(manifest: Manifest) -> Iterator[_Fault]:
    if bool(manifest.component) == bool(manifest.library):
        yield ("library",), "a manifest needs either [component] or [library]", None
    for key in ("access", "driver") if manifest.library else ():
        if getattr(manifest, key):
            yield (key,), f"[{key}] belongs to a component, and this package is a library", None
    tables: dict[Key, BuildTable | None] = {
        ("component",): manifest.component,
        ("library",): manifest.library,
    }
    tables |= {("driver", name): table for name, table in manifest.driver.items()}
    for place, table in tables.items():
        for key in ("cflags", "cxxflags", "ldflags"):
            flags = getattr(table, key, [])
            for index in unsafe_flags(key, flags):
                message = (
                    f"{key}: a manifest may not give {quote(flags[index])}, which could run or load a program"
                )
                yield (*place, key, index), message, "give it in the script, if you trust it"
    yield from _check_settings("option", manifest.option)
    yield from _check_settings("access", manifest.access)
    for name, right in manifest.access.items():
        if right.macro_prefix and not (right.macro_prefix.isascii() and right.macro_prefix.isidentifier()):
            yield ("access", name, "macro_prefix"), "macro_prefix must begin a C identifier", None
        if right.each_needs and not (right.type == "integer" and type(right.min) is int and right.min >= 0):
            yield ("access", name, "each_needs"), "each_needs is for an integer with a min of 0 or more", None
    for compatible, driver in manifest.driver.items():
        yield from _check_divisors(("driver", compatible, "divide"), driver, manifest.option)


def _check_settings(kind: str, settings: Mapping[str, Setting]) -> Iterator[_Fault]:
    taken: dict[str, str] = {}
    for name, setting in settings.items():
        if not _NAME.fullmatch(name):
            rule = f"a letter and then letters, digits, '_' and '-', up to {limits.NAME_LENGTH} in all"
            yield (kind, name), f"the name {quote(name)} must be {rule}", None
        elif kind == "access" and _C_WORDS.fullmatch(name):
            yield (kind, name), f"the name {quote(name)} cannot be a struct's member in C", "choose another"
        for spelling in (name, *[f"{name}_count"] * setting.is_list):
            if (other := taken.setdefault(c_name(spelling).lower(), name)) != name:
                yield (kind, name), f"{quote(name)} and {quote(other)} would have one name in C", "rename one"
        yield from (((kind, name, key), message, None) for key, message in setting.faults())


def _check_divisors(key: Key, driver: DriverTable, options: Mapping[str, Setting]) -> Iterator[_Fault]:
    rates = [name for name, option in options.items() if option.type == "integer"]
    names = [c_name(name).lower() for divisors in driver.divide.values() for name in divisors]
    for rate, divisors in driver.divide.items():
        if rate not in rates:
            yield (
                (*key, rate),
                f"divide: {quote(rate)} is not an option of type integer",
                suggest(rate, rates),
            )
        for index, (name, (least, most)) in enumerate(divisors.items()):
            if not _NAME.fullmatch(name) or names.count(c_name(name).lower()) > 1:
                yield (*key, rate), f"divide: {quote(name)} must be a name, and that of one divisor", None
            elif least > most:
                yield (*key, rate), f"divide: {name} must be [least, most]", None
            elif index and most - least >= _WIDEST_SECOND_DIVISOR:
                yield (
                    (*key, rate),
                    f"divide: {name} has more than {_WIDEST_SECOND_DIVISOR} values",
                    "put it first",
                )
