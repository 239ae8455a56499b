"""What each component can do that its tasks do not describe, read from the script and the image."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from patina_rtos.build.graph import Graph
from patina_rtos.build.runtime_plan import lock_count
from patina_rtos.build.toolchain import binutil
from patina_rtos.compiler import ask
from patina_rtos.diagnostics import quote
from patina_rtos.model import Component, Task
from patina_rtos.report.harm import callees, ceiling, sets_parameters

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
#: Managers with one lock for all clients, which they hold briefly, and the calls by which a job takes it.
_BRIEF_LOCKS = {
    "console": ("console_print",),
    "capmgr": ("capmgr_alloc_pages", "capmgr_heap_grow", "capmgr_region_create"),
    "procmgr": ("procmgr_create", "procmgr_kill", "procmgr_status", "procmgr_join"),
}

_COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)
_INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)', re.MULTILINE)
_NOT_ZERO = r"(?!\s*0?\s*[,;}])"
_SETS_SLICE = re.compile(
    rf"(\.|->)\s*slice\s*=(?!=){_NOT_ZERO}"
    rf"|patina_thread_params_t\b[\w\s\[\]]*[=)][\s{{]*{{\s*[^.{{}}\s][^,}}]*,{_NOT_ZERO}"
)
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


def _text_with_headers(component: Component) -> Iterator[str]:
    pending, seen = list(component.sources), set[Path]()
    while pending:
        if (path := pending.pop().resolve()) not in seen and path.is_file():
            seen.add(path)
            text = _COMMENT.sub("", path.read_text(encoding="utf-8", errors="replace"))
            folders = (path.parent, *component.include)
            pending += (folder / name for name in _INCLUDE.findall(text) for folder in folders)
            yield text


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
        self._has_floating_point = cache(_has_floating_point)

    def is_plain_main(self, task: Task) -> bool:
        """Then it has its component's priority, no deadline and no slice, whatever the script says."""
        return len(self.tasks_of[task.component]) == 1 and not sets_parameters(self.graph, task.component)

    def _as_it_runs(self, task: Task) -> Task:
        if self.is_plain_main(task) and self.graph.own_threads[task.component].count:
            return replace(task, priority=self.components[task.component].priority, slice=0)
        return task

    def _comes_and_goes(self, component: Component) -> str | None:
        """Its keeper then runs patina_init() after the boot, and nothing says how long that takes."""
        if component.on_fault == "restart" and component.max_restarts != 0:
            return "restart"
        starters = (name for name, other in self.components.items() if component.name in other.starts)
        return "be started" if any(self.graph.calls(name, "procmgr_create") for name in starters) else None

    def _stranger(self, component: Component) -> Stranger | None:
        threads = self.graph.own_threads[component.name].count
        if threads and not self.tasks_of[component.name]:
            return Stranger(component, ceiling(self.graph, component.name), max(threads, 1), "run")
        how = self._comes_and_goes(component)
        return Stranger(component, component.priority, max(threads, 1), how) if how else None

    def _linking(self, *symbols: str) -> set[str]:
        applications = self.graph.applications.items()
        return {name for name, each in applications if not each.probe.symbols.keys().isdisjoint(symbols)}

    def _calling(self, *functions: str) -> set[str]:
        return {name for name in self.components if self.graph.calls(name, *functions)}

    @cached_property
    def _with_locks(self) -> set[str]:
        return self._linking(*_LOCKS)

    @cached_property
    def _with_preemption_lock(self) -> set[str]:
        return self._linking(_PREEMPTION_LOCK)

    @cached_property
    def _with_other_waits(self) -> set[str]:
        return self._linking(*_SEMAPHORES, *_OTHER_WAITS)

    def is_released_by_sleep(self, task: Task) -> bool:
        return self._with_other_waits.isdisjoint(self.visits[task.component])

    def lock_places(self, name: str) -> set[str]:
        return self.visits[name] & self._with_locks

    @cached_property
    def _with_timers(self) -> set[str]:
        return self._calling("timermgr_create")

    def has_timers(self, name: str) -> bool:
        return not self._with_timers.isdisjoint(self.visits[name])

    @cached_property
    def sharing_timers(self) -> set[str]:
        """timermgr has a lock for each client. These tasks can meet another thread at one."""
        threads = [task.component for task in self.tasks] + [s.component.name for s in self.strangers]
        shared = {place for place in self._with_timers if sum(place in self.visits[t] for t in threads) > 1}
        return {task.name for task in self.tasks if shared & self.visits[task.component]}

    def meets_preemption_lock(self, name: str) -> bool:
        return not self._with_preemption_lock.isdisjoint(self.visits[name])

    def can_wait(self, task: Task) -> bool:
        """Unless the script says that it takes none, it may take any mutex that it can reach."""
        may_lock = not task.takes_no_mutex and self.lock_places(task.component)
        meets_others = task.name in self.sharing_timers or self.meets_preemption_lock(task.component)
        return bool(task.critical_section or may_lock or meets_others)

    @cached_property
    def _with_timed_waits(self) -> set[str]:
        return self._linking(
            *(wait for wait in (*_LOCKS, *_SEMAPHORES, *_OTHER_WAITS) if wait.endswith("_until"))
        )

    def can_wake_early(self, task: Task) -> bool:
        name = task.component
        return self.has_timers(name) or not self._with_timed_waits.isdisjoint(self.visits[name])

    def can_call(self, name: str, *functions: str) -> bool:
        return any(
            self.graph.calls(place, *functions) for place in self.visits[name] & self.components.keys()
        )

    def interrupts_in_reach(self, name: str) -> list[str]:
        """The driver of each device whose interrupt the component's threads can unmask."""
        return [driver for driver in self.interrupts if driver in self.visits[name]]

    def pays_for_clients(self, name: str) -> bool:
        """A driver's budget pays for an interrupt that wakes nobody, whoever unmasked it."""
        has_clients = any(name in visits for other, visits in self.visits.items() if other != name)
        return has_clients and name in self.interrupts

    @cached_property
    def interrupts(self) -> list[str]:
        """The driver of each device whose interrupt is ever unmasked, but for the console."""
        unmasking = self._calling("sched_device_unmask", "sched_device_wait")
        return [driver for d, driver in self.graph.devices if self.graph.interrupt(d) and driver in unmasking]

    def uses_floating_point(self, name: str) -> bool:
        applications = self.visits[name] & self.components.keys()
        return any(
            self._has_floating_point(self.graph.applications[each].probe.path) for each in applications
        )

    def prints(self, stranger: Stranger) -> bool:
        component = stranger.component
        return bool(self._comes_and_goes(component)) or self.can_call(component.name, "console_print")

    def holds(self, task: Task) -> Iterator[Hold]:
        name = task.component
        managers = [
            m for m, calls in _BRIEF_LOCKS.items() if task.critical_section and self.can_call(name, *calls)
        ]
        for stranger in self.strangers:
            if (other := stranger.component.name) == name:
                continue
            for place in sorted(self.lock_places(name) & self.visits[other]):
                yield Hold(stranger, place, min(stranger.threads, lock_count(self.graph, place)))
            if self._with_timers & self.visits[name] & self.visits[other]:
                yield Hold(stranger, "timermgr", 1)
            for manager in managers:
                if manager in self.visits[other] or self._comes_and_goes(stranger.component):
                    yield Hold(stranger, manager, 1)

    def shared_semaphores(self, task: Task) -> Iterator[tuple[str, str]]:
        """Each place where the task may wait for a semaphore, with another component that gets there."""
        for place in sorted(self.visits[task.component] & self._linking(*_SEMAPHORES)):
            others = (
                name for name in self.components if name != task.component and place in self.visits[name]
            )
            if other := next((name for name in others if self.graph.own_threads[name].count), None):
                yield place, other

    def _endless_wait(self, task: Task) -> str | None:
        name = task.component
        for server in sorted(self.visits[name] & self.components.keys() - {name}):
            if how := self._comes_and_goes(self.components[server]):
                return f"calls {quote(server)}, which can {how}, and a call waits for as long as that takes"
        for hold in self.holds(task) if self.can_wait(task) else ():
            if hold.place in self.components and self.components[hold.place].critical_section is None:
                holder, place = quote(hold.stranger.component.name), quote(hold.place)
                return (
                    f"can wait for a mutex that {holder} holds in {place}, which states no critical_section"
                )
        copies = (c for c in self.graph.system.channels.values() if c.transport == "copy")
        if channel := next((c for c in copies if self.visits[name] & {c.sender, c.receiver}), None):
            for other in (stranger.component.name for stranger in self.strangers):
                if other != name and "chanmgr" in self.visits[other]:
                    return (
                        f"copies on {quote(channel.name)}, under a lock that {quote(other)} can hold for long"
                    )
        return None

    @cached_property
    def endless(self) -> dict[str, str]:
        """Tasks that can take any time at their priority, each with why: what follows its name."""
        found = {task.name: why for task in self.tasks if (why := self._endless_wait(task))}
        holders = [task for task in self.tasks if task.name in found and task.critical_section]
        while holders:
            holder = holders.pop()
            for task in self.tasks:
                if (
                    task.name not in found
                    and self.can_wait(task)
                    and self.lock_places(task.component) & self.visits[holder.component]
                ):
                    found[task.name] = f"can wait for task {quote(holder.name)}, which {found[holder.name]}"
                    holders += [task] * bool(task.critical_section)
        for name, tasks in self.tasks_of.items():
            if tasks and all(task.slice is None for task in tasks) and self._sets_slices(name):
                why = f"may have a slice that the script does not state, since {quote(name)} sets one"
                found = {task.name: why for task in tasks} | found
        return found

    def _sets_slices(self, name: str) -> bool:
        sources = _text_with_headers(self.components[name])
        return sets_parameters(self.graph, name) and any(map(_SETS_SLICE.search, sources))
