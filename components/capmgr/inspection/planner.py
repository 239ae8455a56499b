"""Tells capmgr the whole of each quota, of which it otherwise knows only what is left."""

from patina_rtos.compose.planning import ManagerPlanner, Plan


class Planner(ManagerPlanner):
    def plan(self) -> Plan:
        return {"quotas": self.by_domain({name: self.layout.quota(name) for name in self.graph.applications})}
