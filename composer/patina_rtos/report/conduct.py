"""What each component can do that its tasks do not describe, read from the script and the image."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from patina_rtos.compiler import ask
from patina_rtos.compose.graph import Graph
from patina_rtos.compose.runtime_plan import application_locks
from patina_rtos.compose.stubs import CALL_PREFIX
from patina_rtos.compose.toolchain import binutil
from patina_rtos.model import Component, Task
from patina_rtos.report.harm import callees, sets_parameters

_PREEMPTION_LOCK = "patina_preemption_disable"
_LOCKS = ("patina_mutex_lock", "patina_mutex_lock_until", _PREEMPTION_LOCK)
_SEMAPHORES = ("patina_semaphore_take", "patina_semaphore_take_until")
_OTHER_WAITS = (
    "patina_event_wait",
    "patina_event_wait_until",
    "patina_channel_recv_until",
    "patina_channel_send_until",
    "patina_device_wait_until",
    "patina_blockpoint_wait_until",
)
_TIMED_WAITS = tuple(wait for wait in (*_LOCKS, *_SEMAPHORES, *_OTHER_WAITS) if wait.endswith("_until"))
_TIMERS = CALL_PREFIX + "timermgr_create"
#: Managers with one lock for all clients, which they hold briefly, and the calls by which a job takes it.
_BRIEF_LOCKS = {
    "console": ("console_print", "console_read"),
    "capmgr": ("capmgr_alloc_pages", "capmgr_heap_grow", "capmgr_region_create"),
    "procmgr": (
        "procmgr_create",
        "procmgr_kill",
        "procmgr_status",
        "procmgr_join",
        "procmgr_inspect",
        "procmgr_restart",
    ),
}

_FLOATING_POINT = re.compile(r"^ *[0-9a-f]+:\tv[a-z]", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Stranger:
    """A component with work that no task describes."""

    component: Component
    priority: int  # the highest of that work
    threads: int  # that can be at work at once. Its keeper works only while there is no `main`.
    how: str  # follows its name in a sentence


@dataclass(frozen=True)
class Hold:
    """Mutexes that a stranger's threads can hold while a task wants them."""

    stranger: Stranger
    place: str  # a server or a manager
    at_once: int


def _has_floating_point(program: Path) -> bool:
    listing = ask([binutil("objdump"), "-d", "--no-show-raw-insn", program]).stdout
    return bool(_FLOATING_POINT.search(listing))


class Conduct:
    def __init__(self, graph: Graph) -> None:
        self.graph, self.components = graph, graph.system.components
        #: The applications and managers that a component's threads can be in.
        self.visits = {name: callees(graph, name) | {name} for name in self.components}
        described = list(graph.system.tasks.values())
        self.tasks_of = {name: [t for t in described if t.component == name] for name in self.components}
        self.tasks = [self._as_it_runs(task) for task in described]
        self.tasks_of = {name: [t for t in self.tasks if t.component == name] for name in self.components}
        self.strangers = [stranger for c in self.components.values() if (stranger := self._stranger(c))]
        self._linking = cache(self._find_linking)
        self._has_floating_point = cache(_has_floating_point)

    def is_plain_main(self, task: Task) -> bool:
        """Then it has its component's priority, no deadline and no slice, whatever the script says."""
        return len(self.tasks_of[task.component]) == 1 and not sets_parameters(self.graph, task.component)

    def _as_it_runs(self, task: Task) -> Task:
        if self.is_plain_main(task) and self.graph.own_threads[task.component].count:
            return replace(task, priority=self.components[task.component].priority, slice=0)
        return task

    def comes_and_goes(self, component: Component) -> str | None:
        """Its keeper then runs patina_init() after the boot, and nothing says how long that takes."""
        if component.slot:
            return "be updated"
        if "restart" in (component.on_fault, component.on_exit) and component.max_restarts != 0:
            return "restart"
        restarters = (name for name, other in self.components.items() if component.name in other.may_restart)
        if any(self.graph.can(name, "restart_components") for name in restarters):
            return "be restarted"
        starters = (name for name, other in self.components.items() if component.name in other.starts)
        return "be started" if any(self.graph.calls(name, "procmgr_create") for name in starters) else None

    def _stranger(self, component: Component) -> Stranger | None:
        threads = self.graph.own_threads[component.name].count
        if component.slot:  # Its tasks describe the present code alone.
            return Stranger(component, self.graph.ceiling(component.name), max(threads, 1), "be updated")
        if threads and not self.tasks_of[component.name]:
            return Stranger(component, self.graph.ceiling(component.name), threads, "run")
        how = self.comes_and_goes(component)
        # A warden reports at the highest priority of the component's threads.
        priority = self.graph.ceiling(component.name) if component.watchdog else component.priority
        return Stranger(component, priority, max(threads, 1), how) if how else None

    def _find_linking(self, *symbols: str) -> set[str]:
        applications = self.graph.applications.items()
        return {name for name, each in applications if any(map(each.may_link, symbols))}

    def _places(self, name: str, *symbols: str) -> set[str]:
        """Where the component's threads can get to one of these functions."""
        return self.visits[name] & self._linking(*symbols)

    def can_call(self, name: str, *functions: str) -> bool:
        return bool(self._places(name, *(CALL_PREFIX + function for function in functions)))

    def lock_places(self, name: str) -> set[str]:
        return self._places(name, *_LOCKS)

    def places_that_can_hold(self, name: str) -> set[str]:
        """Where its threads can go on waiting after a kill."""
        return self._places(name, *_LOCKS, _PREEMPTION_LOCK)

    def links_of_chains(self, stranger: Stranger) -> int:
        """The most owners that its threads can lead to in all, if one after the other stops lending."""
        locks = sum(
            application_locks(self.graph, place) for place in self.lock_places(stranger.component.name)
        )
        return sum(min(others, locks) for others in range(stranger.threads))

    def meets_preemption_lock(self, name: str) -> bool:
        return bool(self._places(name, _PREEMPTION_LOCK))

    def has_timers(self, name: str) -> bool:
        return bool(self._places(name, _TIMERS))

    def is_released_by_sleep(self, task: Task) -> bool:
        return not self._places(task.component, *_SEMAPHORES, *_OTHER_WAITS)

    def can_wake_early(self, task: Task) -> bool:
        return bool(self._places(task.component, _TIMERS, *_TIMED_WAITS))

    @cached_property
    def sharing_timers(self) -> set[str]:
        """timermgr has a lock for each client. These tasks can meet another thread at one."""
        threads = [task.component for task in self.tasks] + [s.component.name for s in self.strangers]
        shared = {
            place for place in self._linking(_TIMERS) if sum(place in self.visits[t] for t in threads) > 1
        }
        return {task.name for task in self.tasks if shared & self.visits[task.component]}

    def section_of(self, task: Task) -> int:
        """A task that says nothing can hold any mutex in its reach for as long as its component states."""
        if task.critical_section or task.takes_no_mutex:
            return task.critical_section
        stated = (self.components[place].critical_section or 0 for place in self.lock_places(task.component))
        return min(max(stated, default=0), task.wcet)

    def can_wait(self, task: Task) -> bool:
        """Unless the script says that it takes none, it may take any mutex that it can reach."""
        may_lock = not task.takes_no_mutex and self.lock_places(task.component)
        meets_others = task.name in self.sharing_timers or self.meets_preemption_lock(task.component)
        return bool(task.critical_section or may_lock or meets_others)

    def interrupts_in_reach(self, name: str) -> list[str]:
        """The driver of each device whose interrupt the component's threads can unmask."""
        return [driver for driver in self.interrupts if driver in self.visits[name]]

    def pays_for_clients(self, name: str) -> bool:
        """A driver's budget pays for an interrupt that wakes nobody, whoever unmasked it."""
        has_clients = any(name in visits for other, visits in self.visits.items() if other != name)
        return has_clients and name in self.interrupts

    @cached_property
    def interrupts(self) -> list[str]:
        """The driver of each interrupt line that is ever unmasked, but for the console."""
        unmasking = self._linking(CALL_PREFIX + "sched_device_unmask", CALL_PREFIX + "sched_device_wait")
        return [
            driver
            for d, driver in self.graph.devices
            if driver in unmasking
            for _ in self.graph.interrupts(d)
        ]

    def uses_floating_point(self, name: str) -> bool:
        applications = self.visits[name] & self.components.keys()
        return any(
            self.components[each].slot or self._has_floating_point(self.graph.applications[each].probe.path)
            for each in applications
        )

    def prints(self, stranger: Stranger) -> bool:
        component = stranger.component
        reports = self.comes_and_goes(component) or component.watchdog
        return bool(reports) or self.can_call(component.name, "console_print")

    def holds(self, task: Task) -> Iterator[Hold]:
        name = task.component
        managers = [
            m for m, calls in _BRIEF_LOCKS.items() if task.critical_section and self.can_call(name, *calls)
        ]
        for stranger in self.strangers:
            if (other := stranger.component.name) == name:
                continue
            for place in sorted(self.lock_places(name) & self.visits[other]):
                yield Hold(stranger, place, min(stranger.threads, application_locks(self.graph, place)))
            if self._places(name, _TIMERS) & self.visits[other]:
                yield Hold(stranger, "timermgr", 1)
            for manager in managers:
                if manager in self.visits[other] or self.comes_and_goes(stranger.component):
                    yield Hold(stranger, manager, 1)

    def shared_semaphores(self, task: Task) -> Iterator[tuple[str, str]]:
        """Each place where the task may wait for a semaphore, with another component that gets there."""
        for place in sorted(self._places(task.component, *_SEMAPHORES)):
            others = (
                name for name in self.components if name != task.component and place in self.visits[name]
            )
            if other := next((name for name in others if self.graph.own_threads[name].count), None):
                yield place, other
