"""Tells the scheduler where the stacks end that the composer has placed."""

from patina_rtos.compose.planning import ManagerPlanner, Plan


class Planner(ManagerPlanner):
    def plan(self) -> Plan:
        mains = (name for name, application in self.graph.applications.items() if application.has_main)
        return {"main_stack_bottoms": self.by_domain({n: self.layout.home_stacks[n].address for n in mains})}
