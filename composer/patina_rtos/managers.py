"""The system's own components: one folder each in components/, with a manager.toml."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Literal, get_args

from pydantic import Field

from patina_rtos.abi import ABI
from patina_rtos.diagnostics import CompositionError, Diagnostic, quote, raise_if_any, suggest
from patina_rtos.document import Document
from patina_rtos.paths import SOURCE_ROOT, shipped
from patina_rtos.tables import Size, Table, Text, Texts, check_version, validate

FORMAT_VERSION = 1
_FILE = "manager.toml"

#: What the script's keys stand on. One manager has each.
_Role = Literal["root", "scheduler", "memory", "console", "channels", "supervisor"]


class Manifest(Table):
    """docs/managers.md explains the keys. A header goes by its path in interfaces/."""

    version: int
    description: Text
    role: _Role | None = None
    optional: bool = False
    vital: bool = False
    resident: bool = False
    provides: list[Text] = Field([])
    provides_to_managers: list[Text] = Field([])
    uses: list[Text] = Field([])
    own_threads_use: list[Text] = Field([])
    needs: list[Text] = Field([])
    limits: list[Text] = Field([])
    has_init: bool = False
    keeps_state_for_clients: bool = False
    kernel_rights: list[Literal["ALARM", "INTERRUPTS", "IDLE", "PREEMPTION_POINT", "FAULT", "POWER"]] = Field(
        []
    )
    address_space: Size = 32 << 20
    abilities: dict[Text, Texts] = Field({})
    extensions: dict[Text, list[Text]] = Field({})

    @property
    def headers(self) -> list[str]:
        return [*self.provides, *self.provides_to_managers]


@dataclass(frozen=True)
class Manager:
    name: str
    number: int  # of its domain
    folder: Path
    manifest: Manifest
    visits: frozenset[str]  # where a client's thread can go from here, but for the scheduler

    @property
    def is_initialised(self) -> bool:
        return self.manifest.has_init or self.manifest.keeps_state_for_clients

    def extensions_among(self, wanted: frozenset[str]) -> list[str]:
        return [extension for extension in self.manifest.extensions if extension in wanted]

    def may_call(self, header: str) -> bool:
        """Of one that is only for managers."""
        return header in (*self.manifest.uses, *self.manifest.own_threads_use)


def _check(documents: Mapping[str, Document], manifests: Mapping[str, Manifest]) -> Iterator[Diagnostic]:
    restricted = [header for manifest in manifests.values() for header in manifest.provides_to_managers]
    restricted += [h for each in manifests.values() for own in each.extensions.values() for h in own]
    headers = [
        str(path.relative_to(SOURCE_ROOT / "interfaces")) for path in SOURCE_ROOT.glob("interfaces/*/*.h")
    ]
    choices = {"provides": headers, "provides_to_managers": headers, "needs": list(manifests)}
    choices |= {"uses": restricted, "own_threads_use": restricted}
    for name, manifest in manifests.items():
        for key, valid in choices.items():
            for wrong in (entry for entry in getattr(manifest, key) if entry not in valid):
                yield Diagnostic(
                    documents[name].where(key), f"{key}: unknown {quote(wrong)}", suggest(wrong, valid)
                )
        for wrong in (h for own in manifest.extensions.values() for h in own if h not in headers):
            message = f"extensions: unknown {quote(wrong)}"
            yield Diagnostic(documents[name].where("extensions"), message, suggest(wrong, headers))
    for role in get_args(_Role):
        if len(holders := [name for name, manifest in manifests.items() if manifest.role == role]) != 1:
            where = documents[holders[-1]].where("role") if holders else None
            yield Diagnostic(where, f"{len(holders)} managers have the role {quote(role)}, where one must")


def load_managers(folders: Mapping[str, Path]) -> dict[str, Manager]:
    """In the order of their numbers. Each comes after those that its clients' threads go on to."""
    documents = {name: Document(folder / _FILE) for name, folder in folders.items()}
    for document in documents.values():
        check_version(document, "managers' manifests", range(1, FORMAT_VERSION + 1))
    manifests = {name: validate(Manifest, document, document.values) for name, document in documents.items()}
    raise_if_any(_check(documents, manifests))

    servers = {h: name for name, each in manifests.items() for h in each.headers if each.role != "scheduler"}
    visits = {name: {servers[h] for h in each.uses if h in servers} for name, each in manifests.items()}
    depths: dict[str, int] = {}
    try:
        for name in TopologicalSorter(visits).static_order():
            depths[name] = 1 + max((depths[other] for other in visits[name]), default=0)
    except CycleError as error:
        where, cycle = documents[error.args[1][0]].where("uses"), " -> ".join(reversed(error.args[1]))
        raise CompositionError(Diagnostic(where, f"uses forms a cycle: {cycle}")) from None
    places: dict[str | None, int] = {"root": -2, "scheduler": -1, "supervisor": 1}
    order = sorted(manifests, key=lambda name: (places.get(manifests[name].role, 0), depths[name], name))
    return {
        name: Manager(name, number, folders[name], manifests[name], frozenset(visits[name]))
        for number, name in enumerate(order, ABI["DOMAIN_ROOT"])
    }


MANAGERS = load_managers(shipped("components", _FILE))
FIRST_APPLICATION = ABI["DOMAIN_ROOT"] + len(MANAGERS)
#: No domain below it can end while the system goes on.
FIRST_PROCESS = min((m.number for m in MANAGERS.values() if not m.manifest.vital), default=FIRST_APPLICATION)
RESERVED_NAMES = frozenset({*MANAGERS, "kernel", "patina"})

#: The names of the managers that have these roles.
ROOT, SCHEDULER, MEMORY, CONSOLE, CHANNELS, SUPERVISOR = (
    next(name for name, manager in MANAGERS.items() if manager.manifest.role == role)
    for role in get_args(_Role)
)
#: The calls by which an application shows that it can do something, such as "open_devices".
ABILITIES = {name: calls for each in MANAGERS.values() for name, calls in each.manifest.abilities.items()}
