"""All that can delay a task, as periodic loads. docs/deadlines.md gives the reason for each."""

import math
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, replace
from functools import cache

from patina_rtos.model import Component, Task
from patina_rtos.report.blocking import Blocking
from patina_rtos.report.busy_window import ONCE, Load
from patina_rtos.report.conduct import Conduct
from patina_rtos.report.guards import Guards
from patina_rtos.report.handlers import handler_loads
from patina_rtos.report.overheads import Overheads

BLOCKING = "critical sections of less urgent threads"
_SYSTEM = "the system's overheads"
_SLICES = "the ends of slices"


@dataclass(frozen=True)
class Budget:
    name: str
    size: int
    period: int
    priority: int  # the highest at which it is spent
    threads: int
    debt: int  # the most that it can overrun

    @property
    def jitter(self) -> int:
        """One period's budget can be spent at its very end, and the next one's at once."""
        return self.period - self.size


@dataclass(frozen=True)
class Outcome:
    bound: int | None
    loads: list[Load]  # none if `obstacle` leaves nothing to add up
    obstacle: str | None = None


class Loads:
    def __init__(self, conduct: Conduct, overheads: Overheads) -> None:
        self.conduct, self.overheads, self.tasks = conduct, overheads, conduct.tasks
        self.strangers = {stranger.component.name: stranger for stranger in conduct.strangers}
        self.budgets = {name: budget for name, c in conduct.components.items() if (budget := self._budget(c))}
        self.blocking, self.guards = Blocking(conduct, overheads), Guards(conduct, overheads)
        self._job_overheads = {task.name: self._job_overhead(task) for task in self.tasks}
        self._slice_ends = {task.name: self._slice_end(task) for task in self.tasks if task.slice}
        self._side_effect = cache(self._find_side_effect)

    def _budget(self, component: Component) -> Budget | None:
        tasks, stranger = self.conduct.tasks_of[component.name], self.strangers.get(component.name)
        if not (component.budget and component.period and (tasks or stranger)):
            return None
        priority = max([task.priority for task in tasks] + [stranger.priority if stranger else 0])
        threads = stranger.threads if stranger else len(tasks)
        # With the budget spent, each of its threads can still be woken, and must then be held back.
        debt = self.overheads.step + threads * self.overheads.debt
        if stranger:  # Each can also pass a change down a chain of owners: a loan ends, and one begins.
            debt += self.conduct.links_of_chains(stranger) * 2 * self.overheads.lock
        return Budget(component.name, component.budget, component.period, priority, threads, debt)

    def _is_metered(self, task: Task) -> bool:
        return bool(task.slice) or task.component in self.budgets

    def _job_overhead(self, task: Task) -> int:
        """All but its release."""
        conduct, costs = self.conduct, self.overheads
        return (
            costs.suspend
            + costs.refill
            + costs.bars
            # By an appointment, the kernel may first set the alarm for what the last period had left.
            + costs.meter * self._is_metered(task) * (1 + bool(conduct.interrupts_in_reach(task.component)))
            # Only an alarm clears the alarm that the preempted thread has set.
            + costs.idle_alarm * (not conduct.is_released_by_sleep(task))
            + costs.timer * conduct.has_timers(task.component)
            + costs.stale_timeout * conduct.can_wake_early(task)
            + costs.interrupt * len(conduct.interrupts_in_reach(task.component))
            + self.blocking.waits_for_a_job(task)
            + self.guards.for_a_job(task)
        )

    def _slice_end(self, task: Task) -> float:
        """What the ends of its slices add to each nanosecond. The end of one can be charged to the next."""
        costs, end = self.overheads, self.overheads.slice
        has_equal = any(other.priority == task.priority and other is not task for other in self.tasks)
        if has_equal or any(stranger.priority >= task.priority for stranger in self.conduct.strangers):
            end += costs.refill + costs.bars + self.blocking.waits_for_a_job(task) // 2
        return end / max((task.slice or 0) - end, 1)

    def job(self, task: Task) -> Load:
        return Load(f"task {task.name}", task.wcet, task.period, task=task.name, is_paid_for=True)

    def _beside_job(self, task: Task) -> Iterator[Load]:
        yield Load(_SYSTEM, self.overheads.release, task.period)  # even if the job then has to wait
        yield Load(_SYSTEM, self._job_overheads[task.name], task.period, task=task.name)
        if task.slice:
            yield Load(
                _SLICES, math.ceil(task.wcet * self._slice_ends[task.name]), task.period, task=task.name
            )

    def _find_side_effect(self, budget: Budget) -> int:
        """What a budget's preemptions cost others in one period, if it is all spent on the shortest ones."""
        conduct, costs, name = self.conduct, self.overheads, budget.name
        drivers = conduct.interrupts_in_reach(name)
        servers = conduct.visits[name] & conduct.components.keys()
        meets_tasks = any(servers & conduct.visits[t.component] for t in self.tasks if t.component != name)
        each = (
            costs.unpaid
            + costs.floating_point * (name not in self.strangers or conduct.uses_floating_point(name))
            + costs.refill * meets_tasks
            # A preemption by a device leaves the alarm set for the budget or slice of the preempted thread.
            + costs.idle_alarm * bool(drivers and any(map(self._is_metered, self.tasks)))
            # An interrupt that wakes nobody is charged to the driver, and not to its client.
            + costs.interrupt * any(driver != name for driver in drivers)
        )
        if name not in self.strangers:  # It preempts only at a release or a refill.
            return each * sum(budget.period // task.period + 2 for task in conduct.tasks_of[name])
        return each * (budget.size // (costs.shortest_by_device if drivers else costs.shortest_by_alarm) + 1)

    def _by_budget(self, budget: Budget, priority: int) -> Iterator[Load]:
        cause, period, jitter = f"the budget of {budget.name}", budget.period, budget.jitter
        # A refill takes its time even if it only pays off a debt.
        yield Load(cause, max(budget.size, self.overheads.throttle), period, jitter, is_paid_for=True)
        yield Load(cause, budget.debt, ONCE, is_paid_for=True)
        yield Load(_SYSTEM, self._side_effect(budget), period, jitter)
        lent = self.blocking.left_by(budget.name, priority)
        yield Load(f"time lent to {budget.name}", lent, period, min(jitter + budget.debt, period))

    def _by_late_jobs(self, budget: Budget, priority: int, known: Mapping[str, int]) -> Iterator[Load]:
        """A job that its budget holds up can still do all its work just before its bound."""
        for task in self.conduct.tasks_of[budget.name]:
            if task.priority >= priority:
                for load in (self.job(task), *self._beside_job(task)):
                    yield replace(load, jitter=known[task.name], task=None)
                held_up = self.overheads.throttle + self._job_overheads[task.name]
                yield Load(_SYSTEM, held_up, budget.period, budget.period)

    def _of_other_budget(self, budget: Budget, task: Task, known: Mapping[str, int]) -> list[Load]:
        """Both accounts are true, so this takes the smaller."""
        accounts = [list(self._by_budget(budget, task.priority))]
        tasks = (each for each in self.conduct.tasks_of[budget.name] if each.priority >= task.priority)
        if budget.name not in self.strangers and all(each.name in known for each in tasks):
            accounts.append(list(self._by_late_jobs(budget, task.priority, known)))
        window = known.get(task.name, task.deadline)
        return min(accounts, key=lambda loads: sum(load.within(window) for load in loads))

    def _of_own_budget(self, budget: Budget, priority: int) -> Iterator[Load]:
        # It runs out no sooner than its size, less a debt, into the period, and stays out until the end.
        wait = min(budget.jitter + budget.debt, budget.period)
        yield Load("waiting for its own budget", wait, budget.period, is_paid_for=True)
        yield Load(_SYSTEM, budget.threads * self.overheads.throttle, budget.period)
        # Less urgent threads run meanwhile, so each refill is as bad as a release.
        yield from self._from_below(priority, budget.period)

    def _from_below(self, priority: int, period: int) -> Iterator[Load]:
        """What less urgent threads can have set going. Their interrupts stay masked until they next run."""
        blocking = self.blocking.from_below(priority)
        unmasked_on_lent_time = len(self.conduct.interrupts) * self.overheads.interrupt * bool(blocking)
        yield Load(_SYSTEM, self.overheads.latency + unmasked_on_lent_time, period)
        yield Load(BLOCKING, blocking, period)
        yield from self.guards.once(period)

    def _of_console(self, task: Task) -> Iterator[Load]:
        """Its thread sends at the priority of whoever printed, on no budget. A wcet covers a task's text."""
        others = (s for s in self.strangers.values() if s.component.name != task.component)
        if self.overheads.console_period and any(
            s.component.priority >= task.priority and self.conduct.prints(s) for s in others
        ):
            yield Load("the console's thread", self.overheads.console, self.overheads.console_period)

    def slice_growth(self, priority: int) -> float:
        """Overheads and lent time use up slices too. Each grows by this part for the ends that it causes."""
        sliced = (task for task in self.tasks if task.slice and task.priority >= priority)
        return max((self._slice_ends[task.name] for task in sliced), default=0)

    def _capped(self, task: Task, spent: Set[str]) -> set[str]:
        """The other components that run when their budgets let them, and not when their jobs are released."""
        return ((spent | self.strangers.keys()) & self.budgets.keys()) - {task.component}

    def rivals(self, task: Task, spent: Set[str]) -> list[Task]:
        """The tasks whose jobs count one by one, itself included."""
        capped = self._capped(task, spent)
        return [t for t in self.tasks if t.priority >= task.priority and t.component not in capped]

    def beside_jobs(self, task: Task, spent: Set[str], known: Mapping[str, int]) -> list[Load]:
        """All but the work of its rivals.

        `spent` has the described components whose budgets may run out, and `known` the bounds so far.
        """
        loads = [*self._from_below(task.priority, ONCE), *self._of_console(task)]
        loads += handler_loads(self.conduct.graph.system, self.overheads.instruction)
        lends = self.blocking.lends(task.priority)
        loads += self.guards.periodic(task.priority, self._capped(task, spent), lends)
        for rival in self.rivals(task, spent):
            loads += self._beside_job(rival)
        for budget in (self.budgets[name] for name in sorted(self._capped(task, spent))):
            if budget.priority >= task.priority:
                loads += self._of_other_budget(budget, task, known)
        if task.component in spent:
            loads += self._of_own_budget(self.budgets[task.component], task.priority)
        growth = self.slice_growth(task.priority)
        return [
            load.grown(growth * (not load.is_paid_for and load.cause != _SLICES))
            for load in loads
            if load.cost
        ]
