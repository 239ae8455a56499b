"""Tells the console who reads its input."""

from patina_rtos.compose.planning import ManagerPlanner, Plan


class Planner(ManagerPlanner):
    def lock_count(self) -> int:
        return 1

    def plan(self) -> Plan:
        assert self.system.reader
        return {"reader": self.graph.numbers[self.system.reader]}
