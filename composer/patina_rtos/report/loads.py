"""All that can delay a task, as periodic loads. docs/report.md gives the reason for each."""

from collections.abc import Iterator, Set
from dataclasses import dataclass
from functools import cache

from patina_rtos.model import Component, Task
from patina_rtos.report.busy_window import ONCE, Load
from patina_rtos.report.conduct import Conduct, Hold
from patina_rtos.report.overheads import Overheads

_SYSTEM = "the system's overheads"
_BLOCKING = "critical sections of less urgent threads"
#: Each wait for a mutex comes of a release: the waiter's, or the one that left the holder preempted.
_WAITS_FOR_A_JOB = 2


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


class Loads:
    def __init__(self, conduct: Conduct, overheads: Overheads) -> None:
        self.conduct, self.overheads, self.tasks = conduct, overheads, conduct.tasks
        self.strangers = {stranger.component.name: stranger for stranger in conduct.strangers}
        self.budgets = {name: budget for name, c in conduct.components.items() if (budget := self._budget(c))}
        self._holds = {task.name: set(conduct.holds(task)) for task in self.tasks}
        self._waiters = [task for task in self.tasks if conduct.can_wait(task)]
        self._is_metered = any(task.slice or task.component in self.budgets for task in self.tasks)
        self._job_overheads = {task.name: self._job_overhead(task) for task in self.tasks}
        # Many tasks ask the same of these.
        self._holds_against = cache(self._find_holds_against)
        self._side_effect = cache(self._find_side_effect)
        self._left_holding = cache(self._find_left_holding)

    def _budget(self, component: Component) -> Budget | None:
        tasks, stranger = self.conduct.tasks_of[component.name], self.strangers.get(component.name)
        if not (component.budget and component.period and (tasks or stranger)):
            return None
        priority = max([task.priority for task in tasks] + [stranger.priority if stranger else 0])
        threads = stranger.threads if stranger else len(tasks)
        # With the budget spent, each of its threads can still be woken, and must then be held back.
        debt = self.overheads.step + threads * (self.overheads.release + self.overheads.throttle)
        return Budget(component.name, component.budget, component.period, priority, threads, debt)

    def _job_overhead(self, task: Task) -> int:
        costs = self.overheads
        return (
            costs.release
            + costs.suspend
            + costs.refill
            + costs.bars
            + costs.idle_alarm
            + costs.meter * self._is_metered
            + costs.lock * _WAITS_FOR_A_JOB * self.conduct.contends(task)
            + costs.interrupt * len(self.conduct.interrupts_in_reach(task.component))
        )

    def job(self, task: Task, deadline: int | None = None) -> Load:
        return Load(f"task {task.name}", task.wcet, task.period, deadline=deadline, is_paid_for=True)

    def section(self, task: Task) -> int:
        """How long its critical section can keep another waiting."""
        in_timermgr = self.overheads.release * (task.name in self.conduct.sharing_timers)
        longest = max(task.critical_section, in_timermgr)
        return longest and longest + self.overheads.lock

    def _hold_time(self, hold: Hold) -> int:
        server = self.conduct.components.get(hold.place)
        time = (server.critical_section or 0) if server else self.overheads.manager
        return hold.at_once * (time + self.overheads.lock)

    def _find_holds_against(self, priority: int) -> set[Hold]:
        """A less urgent task passes its own waits on to those that wait for it."""
        waiters = (task for task in self._waiters if task.priority >= priority or task.critical_section)
        return set().union(*(self._holds[task.name] for task in waiters))

    def lends(self, priority: int) -> bool:
        return any(task.priority >= priority for task in self._waiters)

    def _blocking(self, priority: int) -> int:
        """Each less urgent thread can finish one critical section, and each mutex has one holder."""
        if not self.lends(priority):
            return 0
        by_place: dict[str, list[int]] = {}
        for hold in self._holds_against(priority):
            by_place.setdefault(hold.place, []).append(self._hold_time(hold))
        is_server = self.conduct.components.__contains__
        strangers = sum(sum(times) if is_server(place) else max(times) for place, times in by_place.items())
        return strangers + sum(self.section(task) for task in self.tasks if task.priority < priority)

    def _find_left_holding(self, budget: Budget, priority: int) -> int:
        """What it can leave for others to finish, each time that it runs out."""
        if not self.lends(priority):
            return 0
        tasks = (task for task in self.conduct.tasks_of[budget.name] if task.priority >= priority)
        holds = (
            hold for hold in self._holds_against(priority) if hold.stranger.component.name == budget.name
        )
        return sum(map(self.section, tasks)) + sum(map(self._hold_time, holds))

    def _find_side_effect(self, budget: Budget) -> int:
        """What a budget's preemptions cost others in one period, if it is all spent on the shortest ones."""
        conduct, costs, name = self.conduct, self.overheads, budget.name
        drivers = conduct.interrupts_in_reach(name)
        servers = conduct.visits[name] & conduct.components.keys()
        meets_tasks = any(servers & conduct.visits[t.component] for t in self.tasks if t.component != name)
        each = (
            costs.unpaid
            + costs.bars
            + costs.floating_point * (name not in self.strangers or conduct.uses_floating_point(name))
            + costs.refill * meets_tasks
            # A preemption by a device leaves the alarm set for the budget or slice of the preempted thread.
            + costs.idle_alarm * bool(drivers and self._is_metered)
            # An interrupt that wakes nobody is charged to the driver, and not to its client.
            + costs.interrupt * any(driver != name for driver in drivers)
        )
        shortest = costs.shortest_by_device if drivers else costs.shortest_by_alarm
        preemptions = budget.size // shortest + 1
        if name not in self.strangers:  # It preempts only at a release or a refill.
            preemptions = sum(budget.period // task.period + 2 for task in conduct.tasks_of[name])
        return each * preemptions

    def _of_budget(self, budget: Budget, priority: int) -> Iterator[Load]:
        cause, period, jitter = f"the budget of {budget.name}", budget.period, budget.jitter
        # A refill takes its time even if it only pays off a debt.
        yield Load(cause, max(budget.size, self.overheads.throttle), period, jitter, is_paid_for=True)
        yield Load(cause, budget.debt, ONCE, is_paid_for=True)
        yield Load(_SYSTEM, self._side_effect(budget), period, jitter)
        lent = self._left_holding(budget, priority)
        yield Load(f"time lent to {budget.name}", lent, period, min(jitter + budget.debt, period))

    def _of_own_budget(self, budget: Budget, priority: int) -> Iterator[Load]:
        # It runs out no sooner than its size, less a debt, into the period, and stays out until the end.
        yield Load(
            "waiting for its own budget", min(budget.jitter + budget.debt, budget.period), budget.period
        )
        yield Load(_SYSTEM, budget.threads * self.overheads.throttle, budget.period)
        # Less urgent threads run meanwhile, so each refill is as bad as a release.
        yield from self._at_the_start(priority, budget.period)

    def _at_the_start(self, priority: int, period: int) -> Iterator[Load]:
        """What less urgent threads can have set going. Their interrupts stay masked until they next run."""
        blocking = self._blocking(priority)
        unmasked_on_lent_time = len(self.conduct.interrupts) * self.overheads.interrupt * bool(blocking)
        yield Load(_SYSTEM, self.overheads.latency + unmasked_on_lent_time, period)
        yield Load(_BLOCKING, blocking, period)

    def _of_slices(self, tasks: list[Task]) -> Iterator[Load]:
        if slices := [task.slice for task in tasks if task.slice]:
            preempts_holders = any(task.slice and self.conduct.contends(task) for task in tasks)
            cost = (
                self.overheads.slice
                + self.overheads.refill
                + self.overheads.bars
                + self.overheads.lock * preempts_holders
            )
            yield Load("the ends of slices", cost, min(slices))

    def _of_console(self, task: Task) -> Iterator[Load]:
        """Its thread sends at the priority of whoever printed, on no budget. A wcet covers a task's text."""
        others = (s for s in self.strangers.values() if s.component.name != task.component)
        if self.overheads.console_period and any(
            s.component.priority >= task.priority and self.conduct.prints(s) for s in others
        ):
            yield Load("the console's thread", self.overheads.console, self.overheads.console_period)

    def capped(self, task: Task, spent: Set[str]) -> set[str]:
        """The other components of which nothing is known but their budgets."""
        return ((spent | self.strangers.keys()) & self.budgets.keys()) - {task.component}

    def rivals(self, task: Task, spent: Set[str]) -> list[Task]:
        """The tasks whose jobs count one by one, itself included."""
        capped = self.capped(task, spent)
        return [
            each for each in self.tasks if each.priority >= task.priority and each.component not in capped
        ]

    def beside_jobs(self, task: Task, spent: Set[str]) -> list[Load]:
        """All but the work of its rivals. `spent`: the described components whose budgets may run out."""
        rivals = self.rivals(task, spent)
        loads = [
            *self._at_the_start(task.priority, ONCE),
            *(Load(_SYSTEM, self._job_overheads[rival.name], rival.period) for rival in rivals),
            *self._of_slices(rivals),
            *self._of_console(task),
        ]
        for budget in (self.budgets[name] for name in sorted(self.capped(task, spent))):
            if budget.priority >= task.priority:
                loads += self._of_budget(budget, task.priority)
        if task.component in spent:
            loads += self._of_own_budget(self.budgets[task.component], task.priority)
        return [load for load in loads if load.cost]
