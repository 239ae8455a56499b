"""Tells procmgr of the slots, and lets their keepers call the writer."""

from collections.abc import Iterator, Mapping

from patina_rtos.compose.capability import Grant, invocation
from patina_rtos.compose.cdata import Array, Element
from patina_rtos.compose.linked import Linked
from patina_rtos.compose.planning import ManagerPlanner, Plan
from patina_rtos.specialists import WRITER


class Planner(ManagerPlanner):
    @property
    def _roll_back_slot(self) -> int:
        """The first of those that procmgr would have for domain 0, which does not exist."""
        return self.graph.prebuilt.first_free_slot

    def grants(self, linked: Mapping[str, Linked]) -> Iterator[Grant]:
        target = (WRITER, "slotmgr_roll_back")
        yield invocation(self.graph, linked, self.name, self._roll_back_slot, target, "INVOKE")

    def _slot(self, name: str) -> Plan:
        application = self.graph.applications[name]
        return {
            "domain": application.number,
            "trial": self.system.slots[name].trial,
            "present": {"exists": application.component.has_code, "has_main": application.has_own_main},
        }

    def plan(self) -> Plan:
        names, components = list(self.system.slots), self.system.components
        slots = Array.holding([self._slot(name) for name in names])
        askers = {(asker, name) for name in names for asker in (name, WRITER)}
        return {
            "slots": slots,
            "slot_count": len(names),
            "by_domain": self.by_domain({name: Element(slots, index) for index, name in enumerate(names)}),
            "may_ask": self.matrix(askers | {(name, s) for name, c in components.items() for s in c.updates}),
            "roll_back_slot": self._roll_back_slot,
        }
