"""Whether a system fits its board, and whom to blame if it does not."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from patina_rtos.compose.graph import Graph
from patina_rtos.compose.layout import Layout
from patina_rtos.compose.linked import Linked
from patina_rtos.compose.placement import Placement, Totals
from patina_rtos.compose.slot_rights import excesses
from patina_rtos.diagnostics import Diagnostic, quote, raise_if_any
from patina_rtos.regions import round_up
from patina_rtos.script.claims import TooLarge
from patina_rtos.units import format_size


@dataclass(frozen=True)
class Measured:
    """A system as far as it could be linked, which may be short of an image."""

    layout: Layout
    totals: Totals
    parts: Mapping[str, Path]
    plan: Placement | None  # None: too large to link, so only the applications have been measured

    @classmethod
    def whole(cls, plan: Placement, parts: Mapping[str, Path]) -> "Measured":
        return cls(plan.layout, plan.totals(), parts, plan)

    @classmethod
    def applications_only(cls, layout: Layout, totals: Totals) -> "Measured":
        return cls(layout, totals, {n: a.probe.path for n, a in layout.graph.applications.items()}, None)

    def amount(self, size: int) -> str:
        return "at least " * (not self.plan) + format_size(round_up(size, 1024))


class DoesNotFit(TooLarge):
    def __init__(self, measured: Measured, *diagnostics: Diagnostic) -> None:
        super().__init__(measured.layout.graph.system, *diagnostics)
        self.measured = measured


def blame_largest(graph: Graph, message: str) -> Diagnostic:
    """Points at the largest quota, or at static variables that are larger still."""
    system = graph.system
    largest = max(system.components.values(), key=lambda component: component.memory)
    data, owner = max((app.probe.segments[-1].size, name) for name, app in graph.applications.items())
    if data > largest.memory:
        hint = f"{quote(owner)} has {format_size(round_up(data, 1024))} of static variables"
        return Diagnostic(system.where("component", owner, "sources"), message, hint)
    hint = f"lower `memory` ({quote(largest.name)} has {format_size(largest.memory)}), `stack` or `limits`"
    return Diagnostic(system.where("component", largest.name, "memory"), message, hint)


def check_slots(layout: Layout, linked: Mapping[str, Linked]) -> None:
    system = layout.graph.system
    for name, slot in (
        (name, slot) for name, slot in system.slots.items() if system.components[name].has_code
    ):
        rooms = {
            "code": slot.code,
            "data": slot.data,
            "thread_local": layout.graph.applications[name].tls_reserve,
        }
        raise_if_any(excesses(system.where("component", name, "slot"), name, linked[name], rooms))


def ram_excess(measured: Measured, contents: str) -> Iterator[str]:
    board, used = measured.layout.board, measured.totals.ram
    if used > (ram := board.ram_size):
        room = f"{format_size(ram)} of board {board.name} by {measured.amount(used - ram)}"
        yield f"{contents} take {measured.amount(used)}, and so exceed the {room}"
