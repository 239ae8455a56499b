"""What a manager's planner.py builds on. docs/managers.md shows one."""

import importlib.util
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from patina_rtos.abi import power_of_two
from patina_rtos.compose.capability import Grant
from patina_rtos.compose.cdata import Array, CFile, Element, ElementSize, Value
from patina_rtos.compose.graph import Graph
from patina_rtos.compose.layout import Layout
from patina_rtos.compose.linked import Linked
from patina_rtos.managers import MANAGERS
from patina_rtos.specialists import SPECIALISTS

Plan = dict[str, Value]
_PLANNER = "planner.py"


class Pools:
    """Each client's part of one table."""

    def __init__(self, counts: Mapping[str, int]) -> None:
        self.ranges, self.total = {}, 0
        for name, count in counts.items():
            self.ranges[name] = range(self.total, self.total + count)
            self.total += count

    def __getitem__(self, name: str) -> Value:
        """A struct handle_pool."""
        own = self.ranges.get(name, range(0))
        return {"first": own.start, "count": len(own)}


class ManagerPlanner(ABC):
    def __init__(self, name: str, layout: Layout) -> None:
        self.name, self.layout, self.graph, self.system = name, layout, layout.graph, layout.graph.system

    @abstractmethod
    def plan(self) -> Plan:
        """The members of NAME_plan, which the plan.h beside it declares."""

    def macros(self) -> list[str]:
        """Those that plan.h must see defined."""
        return []

    @staticmethod
    def tailoring(graph: Graph) -> list[str]:
        """The macros by which a compact board leaves out what this system does not use."""
        return []

    def has(self, feature: str) -> bool:
        return self.graph.prebuilt.has(self.name, feature)

    def lock_count(self) -> int:
        """The mutexes and blockpoints that it makes."""
        return 0

    def sources(self) -> dict[str, int]:
        """How many objects it can bind to blockpoints, by kind. It is asked even if it is absent."""
        return {}

    def grants(self, linked: Mapping[str, Linked]) -> Iterator[Grant]:
        """Its capabilities, beyond the calls and the kernel's rights that its manifest gives it."""
        return iter(())

    def first_spare_slot(self) -> int:
        """From here on, its slots are its extensions'."""
        return self.graph.prebuilt.first_free_slot

    def file(self, plan: Plan) -> CFile:
        file = CFile()
        for macro in self.macros():
            file.macro(macro)
        file.include("plan.h" if self.name in MANAGERS else f"../components/{self.name}/plan.h")
        file.define(f"{self.name}_plan", plan)
        for extension, planner in self.extension_planners().items():
            file.include(f"{extension}/plan.h")
            file.define(f"{self.name}_{extension}_plan", planner.plan())
        return file

    def extension_planners(self) -> dict[str, "ManagerPlanner"]:
        """Of the manager's extensions that this system has, and that have a plan."""
        if not (manager := MANAGERS.get(self.name)):
            return {}
        files = {e: manager.folder / e / _PLANNER for e in manager.extensions_among(self.system.extensions)}
        return {e: _load_planner(file)(self.name, self.layout) for e, file in files.items() if file.exists()}

    @property
    def clients(self) -> list[str]:
        return self.graph.clients_of(self.name)

    def table(self, struct: str, count: int, kind: str, value: Value = (), member: str | None = None) -> Plan:
        """A struct handle_table. With `member`, each entry's handle is in that member of it."""
        size = max(count, 1) if self.system.board.compact else power_of_two(count)
        entries = Array(size, value, of=struct)
        shape: Plan = {"mask": power_of_two(count) - 1, "kind": f"KIND_{kind}", "count": size}
        return {"entries": Element(entries, 0, member), "stride": ElementSize(entries), **shape}

    def by_domain(self, values: Mapping[str, Value]) -> Array:
        return Array(self.graph.domain_count, {self.graph.numbers[name]: v for name, v in values.items()})

    def records(self, values: Mapping[str, Value], other: Value = 0) -> list[Value]:
        """The address of a record for each domain. Those without a value share `other`, or else get null."""
        places = {self.graph.numbers[name]: index for index, name in enumerate(values)}
        entries = Array.holding([*values.values(), *filter(None, [other])])
        rest = Element(entries, len(values)) if other else 0
        return [Element(entries, places[n]) if n in places else rest for n in range(self.graph.domain_count)]

    def matrix(self, pairs: set[tuple[str, str]]) -> Array:
        """For are_related() in <handle/neighbours.h>."""
        numbers, count = self.graph.numbers, self.graph.domain_count
        bits = sum(1 << numbers[a] * count + numbers[b] for a, b in pairs)
        return Array.holding(list(bits.to_bytes(-(-(count**2) // 8), "little")))

    def neighbours(self) -> Plan:
        return {"linked": self.matrix(self.graph.neighbours), "domain_count": self.graph.domain_count}


@cache
def _load_planner(file: Path) -> type[ManagerPlanner]:
    spec = importlib.util.spec_from_file_location(f"{file.parent.name}_planner", file)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    found: type[ManagerPlanner] = module.Planner
    return found


def planner_class(name: str) -> type[ManagerPlanner]:
    return _load_planner((MANAGERS[name].folder if name in MANAGERS else SPECIALISTS[name]) / _PLANNER)


def planner_of(name: str, layout: Layout) -> ManagerPlanner:
    return planner_class(name)(name, layout)
