"""Tells procmgr whom its guards watch, and lets it see where those threads stand."""

from collections.abc import Iterator, Mapping

from patina_rtos.compose.capability import Grant, thread_slot
from patina_rtos.compose.cdata import Array, Value, listing
from patina_rtos.compose.linked import Linked
from patina_rtos.compose.planning import ManagerPlanner, Plan, planner_of


class Planner(ManagerPlanner):
    @property
    def _first_thread_slot(self) -> int:
        return planner_of(self.name, self.layout).first_spare_slot()

    def _lingerers(self) -> dict[int, Value]:
        graph, found = self.graph, dict[int, Value]()
        for threads in (each for each in graph.threads if each.acts_for in graph.applications):
            stays: list[Value] = [
                {"server": graph.numbers[server], "grace": grace}
                for server, grace in graph.graced_servers(threads.acts_for).items()
            ]
            for index in threads.indexes if stays else ():
                found[index] = Array.holding([{"stays": listing(stays), "thread": index}])
        return found

    def grants(self, linked: Mapping[str, Linked]) -> Iterator[Grant]:
        graph, first = self.graph, self._first_thread_slot
        watched = {index for name in graph.wardens for index in graph.threads_in(name)}
        for index in sorted(watched | self._lingerers().keys()):
            yield Grant(self.name, first + index, thread_slot(graph, index), "COPY")

    def _watch(self, name: str) -> Plan:
        graph = self.graph
        return {
            "warden": graph.wardens[name].first,
            "ceiling": graph.ceiling(name),
            "stands": Array(len(graph.threads_in(name))),
        }

    def plan(self) -> Plan:
        graph = self.graph
        return {
            "plans": self.by_domain({name: self._watch(name) for name in graph.wardens}),
            "hangs": Array(graph.domain_count),
            "lingerers": Array(graph.thread_count, self._lingerers()),
            "sentry": graph.sentry.first if graph.sentry else 0,
            "first_thread_slot": self._first_thread_slot,
        }
