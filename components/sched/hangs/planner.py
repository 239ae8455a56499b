"""Gives the scheduler each component's watchdog, and each guard's tab."""

from patina_rtos.compose.cdata import Array
from patina_rtos.compose.planning import ManagerPlanner, Plan


class Planner(ManagerPlanner):
    def plan(self) -> Plan:
        graph, system = self.graph, self.system
        lengths = {name: c.watchdog for name, c in system.components.items() if c.watchdog}
        return {
            "watchdogs": self.by_domain(
                {name: Array.holding([{"length": system.board.ticks(ns)}]) for name, ns in lengths.items()}
            ),
            "alerts": self.by_domain(
                {name: {"can_linger": True} for name in graph.applications if graph.graced_servers(name)}
            ),
            "tabs": Array(len(graph.guards)),
            "first_guard": graph.thread_count - len(graph.guards),
        }
