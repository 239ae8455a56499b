"""Tells procmgr who may restart whom."""

from patina_rtos.compose.planning import ManagerPlanner, Plan


class Planner(ManagerPlanner):
    def plan(self) -> Plan:
        components = self.system.components.items()
        return {"allowed": self.matrix({(name, other) for name, c in components for other in c.may_restart})}
