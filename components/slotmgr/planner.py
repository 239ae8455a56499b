"""Tells the writer where each slot's banks lie, who may update it, and whose signatures count."""

from patina_rtos.compose.cdata import Array, String
from patina_rtos.compose.planning import ManagerPlanner, Plan
from patina_rtos.update.identity import UNSTAMPED


class Planner(ManagerPlanner):
    def _slot(self, name: str) -> Plan:
        banks = self.layout.banks[name]
        return {
            "domain": self.graph.numbers[name],
            "room": self.system.slots[name].code,
            "name": String(name),
            "code": f"(void *){banks.code.address:#x}",
            "spare": f"(void *){banks.spare.address:#x}",
            "built_in": f"(void *){banks.built_in:#x}",
            "state": Array(1),
        }

    def plan(self) -> Plan:
        system, components = self.system, self.system.components
        updaters = [name for name, component in components.items() if component.updates]
        return {
            "slots": self.by_domain({name: Array.holding([self._slot(name)]) for name in system.slots}),
            "sessions": self.by_domain({name: Array(1) for name in updaters}),
            "allowed": self.matrix({(name, slot) for name in updaters for slot in components[name].updates}),
            "domain_count": self.graph.domain_count,
            "signers": {
                "keys": Array.holding(list(b"".join(system.update_keys))),
                "count": len(system.update_keys),
            },
            "has_caches": system.board.chip.cpu.protection == "mmu",
            "system": list(UNSTAMPED),
        }
