"""Sizes the scheduler's tables, and tells it each component's rights and each manager's part."""

from collections.abc import Iterator, Mapping

from patina_rtos.abi import ABI, handle_id, numbers, power_of_two
from patina_rtos.compose.capability import Grant, dispatch_slot, thread_slot
from patina_rtos.compose.cdata import Array, Value
from patina_rtos.compose.graph import Graph, Threads
from patina_rtos.compose.kernel_plan import clock_rate
from patina_rtos.compose.linked import Linked
from patina_rtos.compose.planning import ManagerPlanner, Plan, planner_of
from patina_rtos.compose.runtime_plan import lock_count
from patina_rtos.compose.toolchain import leaving_out
from patina_rtos.limits import MAX_DURATION_NS, MAX_PRIORITY
from patina_rtos.managers import CONSOLE, MANAGERS

_KINDS = numbers("components/sched/plan.h")["BLOCKPOINT_KINDS"]


def _budget(size: int, period: int, hz: int) -> Plan:
    """In ticks, rounded so that the share is never more than the script's, nor the size 0."""
    return {
        "size": max(size * hz // 10**9, 1),
        "period": -(-period * hz // 10**9),
        "refill": {"is_refill": 1},
    }


class Planner(ManagerPlanner):
    def macros(self) -> list[str]:
        return ["SCHED_RANKED"] * self.system.is_ranked

    @staticmethod
    def tailoring(graph: Graph) -> list[str]:
        """Guards and inspection count time by budgets, and a stopwatch takes a preemption lock's paths."""
        system = graph.system
        budgets = (
            any(c.budget for c in system.components.values()) or {"hangs", "inspection"} & system.extensions
        )
        slices = graph.anyone_can("set_parameters")
        locks = graph.anyone_can("lock_preemption") or "hangs" in system.extensions
        omitted = leaving_out(
            BUDGETS=budgets,
            SLICES=slices,
            PREEMPTION_LOCKS=locks,
            METER=budgets or slices or locks,
            LATE_ABORTS=system.handlers,
            JOINS=graph.anyone_can("join_threads"),
            SUSPENSION=graph.anyone_can("suspend_threads"),
        )
        return [f"LEVEL_BITS={graph.level_bits}", *omitted]

    def grants(self, linked: Mapping[str, Linked]) -> Iterator[Grant]:
        for index in range(self.graph.thread_count):
            yield Grant(self.name, dispatch_slot(index), thread_slot(self.graph, index), "DISPATCH")
            yield Grant(self.name, dispatch_slot(index) + 1, thread_slot(self.graph, index), "COPY")

    def _component(self, name: str) -> Plan:
        graph, component, own = self.graph, self.system.components[name], self.graph.own_threads[name]
        fields: Plan = {"priority": component.priority, "max_priority": graph.level(component.max_priority)}
        fields |= {"first_thread": own.first, "thread_count": own.count}
        fields["main_stack"] = (
            self.layout.home_stacks[name].stack() if graph.applications[name].has_main else 0
        )
        hz = self.system.board.timer_hz
        if component.budget and component.period:
            fields["budget"] = Array.holding([_budget(component.budget, component.period, hz)])
        elif "inspection" in self.system.extensions:  # Only a budget counts time. This never runs out.
            fields["budget"] = Array.holding([_budget(2 * MAX_DURATION_NS, MAX_DURATION_NS, hz)])
        if lockable := graph.lockable_domains(name):
            fields["lockable_domains"] = Array.holding([*lockable, 0])
        return fields

    def _thread(self, threads: Threads) -> Value:
        graph, stack = self.graph, 0
        if threads.priority:
            fellows = [other for other in graph.threads if other.home == threads.home]
            stack = self.layout.home_stacks[threads.home].stack(fellows.index(threads))
        return [
            graph.numbers[threads.home],
            graph.numbers[threads.acts_for],
            graph.level(threads.priority),
            stack,
        ]

    def _blockpoints(self, locks: int) -> Plan:
        tables: dict[int, Value] = {kind: {"entries": "(void *)&no_blockpoint"} for kind in range(_KINDS)}
        tables[ABI["KIND_LOCK"]] = self.table("blockpoint", locks, "LOCK")
        managers = {}
        for name, manager in MANAGERS.items():
            for kind, count in planner_of(name, self.layout).sources().items():
                if not count:
                    continue
                tables[ABI[f"KIND_{kind}"]] = self.table("firing_point", count, kind, member="blockpoint")
                managers[ABI[f"KIND_{kind}"]] = manager.number
        return {"blockpoints": tables, "manager_of_kind": managers}

    def _interrupts(self) -> Plan:
        lines = [self.graph.interrupts(device) for device, _ in self.graph.devices]
        devices: dict[int, Value] = {line: index for index, own in enumerate(lines) for line in own}
        firsts = [own[0] if own else 0 for own in lines]
        return {"first_interrupts": Array(power_of_two(len(lines)), firsts), "devices": devices}

    def plan(self) -> Plan:
        graph = self.graph
        locks = {name: lock_count(self.layout, name) for name in graph.numbers}
        components: list[Value] = [{"max_priority": graph.level(MAX_PRIORITY)}]
        components += map(self._component, sorted(graph.applications, key=graph.numbers.__getitem__))
        return {
            **self._blockpoints(sum(locks.values())),
            "threads": self.table("thread", graph.thread_count, "THREAD"),
            "components": Array(len(components)),
            "component_plans": Array.holding(components),
            "locks": Array(graph.domain_count),
            "lock_counts": self.by_domain(locks),
            "domain_count": graph.domain_count,
            "reaches": self.matrix(
                {(t.acts_for, name) for t in graph.threads for name in (t.home, *t.visits)}
            ),
            "thread_plans": Array.holding([self._thread(t) for t in graph.threads for _ in t.indexes]),
            "thread_count": graph.thread_count,
            "boot_thread": graph.boot.first,
            "clock": clock_rate(self.system.board.timer_hz),
            "ranks_by_deadline": self.system.scheduler == "edf",
            "console_device": handle_id("DEVICE", 0),
            "console_driver": graph.numbers[CONSOLE],
            **self._interrupts(),
        }
