"""Gives each application room for its latest faults."""

from patina_rtos.compose.cdata import Array
from patina_rtos.compose.planning import ManagerPlanner, Plan


class Planner(ManagerPlanner):
    def plan(self) -> Plan:
        return {"histories": Array(len(self.graph.applications))}
