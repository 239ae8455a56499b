"""Tells procmgr how each component starts and ends, and whom to tell of that."""

from collections.abc import Iterable, Iterator, Mapping
from enum import IntEnum

from patina_rtos.abi import ABI
from patina_rtos.compose.capability import Grant, domain_slot, invocation
from patina_rtos.compose.cdata import Array, String, Value, listing
from patina_rtos.compose.entries import CLIENT_ENDED, INIT
from patina_rtos.compose.graph import Graph
from patina_rtos.compose.linked import Linked
from patina_rtos.compose.planning import ManagerPlanner, Plan
from patina_rtos.compose.toolchain import leaving_out
from patina_rtos.managers import FIRST_PROCESS, MANAGERS


class _Purpose(IntEnum):
    """Of the capabilities for one domain, in the order of their slots."""

    STOP = 0
    INIT = 1
    CLIENT_ENDED = 2


class Planner(ManagerPlanner):
    @staticmethod
    def tailoring(graph: Graph) -> list[str]:
        imports = (
            entry for application in graph.applications.values() for entry in application.called_imports
        )
        return leaving_out(
            CHILDREN=any(component.starts for component in graph.system.components.values()),
            FATAL_CALLS=any(not entry.function.returns_errors for entry in imports),
            LATE_ABORTS=graph.system.handlers,
            SUSPENSION=graph.anyone_can("suspend_threads"),
            PREEMPTION_LOCKS=graph.anyone_can("lock_preemption"),
        )

    def lock_count(self) -> int:
        return 1 + len(self.graph.keepers)

    def sources(self) -> dict[str, int]:
        any_starts = any(component.starts for component in self.system.components.values())
        return {"PROCESS": (self.graph.domain_count - FIRST_PROCESS) * any_starts}

    def _slot(self, name: str, purpose: _Purpose) -> int:
        return self.graph.prebuilt.first_free_slot + len(_Purpose) * self.graph.numbers[name] + purpose

    def first_spare_slot(self) -> int:
        return self.graph.prebuilt.first_free_slot + len(_Purpose) * self.graph.domain_count

    def _is_told_of_clients(self, name: str) -> bool:
        if name in MANAGERS:
            return MANAGERS[name].manifest.keeps_state_for_clients
        return self.graph.applications[name].may_link("patina_client_ended")

    def grants(self, linked: Mapping[str, Linked]) -> Iterator[Grant]:
        graph = self.graph
        for name in graph.numbers:
            stop, init, ended = (self._slot(name, purpose) for purpose in _Purpose)
            if name in graph.processes:
                yield Grant(self.name, stop, domain_slot(graph, name), "RIGHTS", ABI["RIGHT_STOP"])
            if name in graph.applications or name in graph.boot.visits:
                yield invocation(graph, linked, self.name, init, (name, INIT), "PAST_GATE")
            if self._is_told_of_clients(name):
                yield invocation(graph, linked, self.name, ended, (name, CLIENT_ENDED), "INVOKE")

    def _to_tell(self, names: Iterable[str]) -> Value:
        return listing([self._slot(n, _Purpose.CLIENT_ENDED) for n in names if self._is_told_of_clients(n)])

    def _process(self, name: str) -> Plan:
        graph = self.graph
        fields: Plan = {"domain_slot": self._slot(name, _Purpose.STOP), "report": Array(1)}
        fields["threads"] = listing(graph.threads_in(name))
        if name in MANAGERS:
            return fields | {"is_manager": True}
        component = self.system.components[name]
        return fields | {
            "keeper": graph.keepers[name].first,
            "init_slot": self._slot(name, _Purpose.INIT),
            "has_main": graph.applications[name].has_own_main,
            "is_sealed": component.sealed,
            "is_server": bool(graph.applications[name].provides),
            "restarts_after_exit": component.on_exit == "restart",
            "starts_at_boot": component.starts_at_boot,
            "on_fault": f"ON_FAULT_{component.on_fault.upper()}",
            "max_restarts": "UINT32_MAX" if component.max_restarts is None else component.max_restarts,
            "restart_delay": component.restart_delay,
            **(
                {"children": [listing([graph.numbers[c] for c in component.starts])]}
                if component.starts
                else {}
            ),
            "servers": self._to_tell(component.servers),
            # Each manager drops its part before the one that it builds on.
            "managers": self._to_tell(part for part in reversed(MANAGERS) if part in graph.managers_of(name)),
        }

    def plan(self) -> Plan:
        graph, system, count = self.graph, self.system, self.graph.domain_count - FIRST_PROCESS
        fatal_calls: list[Value] = [
            [String(entry.function.name), application.number, entry.slot]
            for application in graph.applications.values()
            for entry in application.called_imports
            if not entry.function.returns_errors
        ]
        return {
            "plans": Array(
                count, {graph.numbers[n] - FIRST_PROCESS: self._process(n) for n in graph.processes}
            ),
            "names": self.by_domain({name: String(name) for name in graph.numbers}),
            "fatal_calls": listing(fatal_calls),
            "processes": self.table("process", count, "PROCESS"),
            "domain_count": graph.domain_count,
            "thread_mask": graph.thread_mask,
            "system_thread": graph.boot.first,
            "console_thread": graph.console.first,
            "manager_inits": listing(
                [self._slot(n, _Purpose.INIT) for n in graph.parts if n in graph.boot.visits]
            ),
            "script_order": listing([graph.numbers[name] for name in system.components]),
            "exit_with": graph.numbers[system.exit_with] if system.exit_with else 0,
        }
