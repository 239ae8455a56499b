"""A bound on the response time of each task that the script describes.

conduct.py finds what the script leaves undescribed, and obstacles.py what has no bound. loads.py turns all
else that can delay a task into periodic loads at the prices of overheads.py, and busy_window.py solves them.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from patina_rtos.compose.graph import Graph
from patina_rtos.diagnostics import quote
from patina_rtos.model import Task
from patina_rtos.report.busy_window import ONCE, Blocker, Load, bound_if_last, bounds_by_deadline, share
from patina_rtos.report.conduct import Conduct
from patina_rtos.report.findings import Finding
from patina_rtos.report.loads import BLOCKING, Loads, Outcome
from patina_rtos.report.obstacles import endless_tasks, obstacle
from patina_rtos.report.overheads import Overheads, overheads_of
from patina_rtos.report.quantities import duration
from patina_rtos.report.spending import is_plainly_spent, may_spend

_CAUSES_NAMED = 3
#: How often the bounds of tasks that wait for their budgets are used to tighten those of the others.
_REFINEMENTS = 2


@dataclass(frozen=True)
class Delay:
    cause: str
    time: int


@dataclass(frozen=True)
class Response:
    name: str
    component: str
    priority: int
    period: int
    deadline: int
    wcet: int
    bound: int | None
    meets_deadline: bool
    reason: str | None  # why it can miss
    delays: list[Delay]  # the most that each cause can take within the bound, or else within the deadline


@dataclass(frozen=True)
class Deadlines:
    policy: str
    overheads: Overheads | None  # None without tasks
    tasks: list[Response]


class _Analysis:
    def __init__(self, graph: Graph) -> None:
        self.conduct = Conduct(graph)
        self.tasks, self.policy = self.conduct.tasks, graph.system.scheduler
        self.overheads = overheads_of(self.conduct)
        self.loads = Loads(self.conduct, self.overheads)
        self._by_deadline = cache(bounds_by_deadline)  # The tasks of one priority mostly ask the same.
        self.endless = endless_tasks(self.conduct)
        #: Described components whose budget may run out.
        self.spent = {name for name in self.loads.budgets if is_plainly_spent(self.loads, name, self.endless)}
        self.known: dict[str, int] = {}

    def responses(self) -> list[Response]:
        """Until a budget first runs out, bounds that ignore it hold, and they say whether it can."""
        while True:
            outcomes = {task.name: self._outcome(task) for task in self.tasks}
            spent = {
                name
                for name in self.loads.budgets.keys() - self.spent
                if may_spend(self.loads, name, outcomes)
            }
            if not spent:
                break
            self.spent |= spent
        for _ in range(_REFINEMENTS * bool(self.spent)):
            self.known = {name: outcome.bound for name, outcome in outcomes.items() if outcome.bound}
            for task in self.tasks:
                both = (outcomes[task.name], self._outcome(task))
                outcomes[task.name] = min(both, key=lambda outcome: outcome.bound or ONCE)
        return [_response(task, outcomes[task.name]) for task in self.tasks]

    def _outcome(self, task: Task) -> Outcome:
        rivals = self.loads.rivals(task, self.spent)
        if why := obstacle(self.conduct, task, rivals, self.endless):
            return Outcome(None, [], why)
        loads = [*map(self.loads.job, rivals), *self.loads.beside_jobs(task, self.spent, self.known)]
        if self.policy == "edf" and (outcome := self._outcome_by_deadline(task, rivals, loads)):
            return outcome
        # Letting every equal go first holds under any policy.
        own = Load(task.name, sum(load.cost for load in loads if load.task == task.name), task.period)
        return Outcome(bound_if_last(own, [load for load in loads if load.task != task.name]), loads)

    def _outcome_by_deadline(self, task: Task, rivals: list[Task], loads: list[Load]) -> Outcome | None:
        if self.conduct.is_plain_main(task) or task.component in self.spent:
            return None
        equals = [rival for rival in rivals if rival.priority == task.priority]
        last = {equal.name for equal in equals if self.conduct.is_plain_main(equal)}
        deadlines = {equal.name: equal.deadline for equal in equals if equal.name not in last}
        loads = [
            replace(load, deadline=deadlines[load.task]) if load.task in deadlines else load
            for load in loads
            if load.task not in last
        ]

        # Nobody is blocked in a window that holds no job which can wait.
        waiters = (each for each in self.loads.blocking.waiters if each.priority >= task.priority)
        start = min((deadlines.get(each.name, 0) for each in waiters), default=ONCE)
        blockers = [Blocker(load.cost, start, ONCE) for load in loads if load.cause == BLOCKING]
        growth = 1 + self.loads.slice_growth(task.priority)
        for equal in equals:
            section = math.ceil(self.loads.blocking.section(equal) * growth)
            blockers.append(Blocker(section, start, deadlines.get(equal.name, ONCE)))

        bounds = self._by_deadline(tuple(load for load in loads if load.cause != BLOCKING), tuple(blockers))
        if bounds is None:
            return None
        # Only a sleep releases a job when it need not wait. Any other late job keeps the last one's deadline.
        late = (each for each in equals if each.name in deadlines and bounds[each.deadline] > each.period)
        return (
            Outcome(bounds[task.deadline], loads)
            if all(map(self.conduct.is_released_by_sleep, late))
            else None
        )


def _response(task: Task, outcome: Outcome) -> Response:
    bound, meets = outcome.bound, outcome.bound is not None and outcome.bound <= task.deadline
    delays = _delays(task, outcome.loads, min(bound or ONCE, task.deadline))
    reason = None if meets else outcome.obstacle or _why(bound, delays, outcome.loads)
    description = (task.name, task.component, task.priority, task.period, task.deadline, task.wcet)
    return Response(*description, bound, meets, reason, delays)


def _delays(task: Task, loads: list[Load], window: int) -> list[Delay]:
    """By deadline, jobs that are due later do not count. Some that were under way at the release then do."""
    times: dict[str, int] = {}
    for load in loads:
        cause = "its own work" if load.task == task.name and load.is_paid_for else load.cause
        sooner = max(task.deadline - load.deadline + 1, 0) if load.deadline else window
        times[cause] = times.get(cause, 0) + load.within(min(window, sooner))
    if any(load.deadline for load in loads):
        times["jobs of its priority that were under way"] = window - sum(times.values())
    return sorted((Delay(*pair) for pair in times.items() if pair[1] > 0), key=lambda delay: -delay.time)


def _why(bound: int | None, delays: list[Delay], loads: list[Load]) -> str:
    if bound is None:
        outcome = (
            f"it and what delays it need {share(loads):.1%} of the CPU, so its response time has no bound"
        )
    else:
        outcome = f"its response time can reach {duration(bound)}"
    causes = [f"{duration(delay.time)} to {delay.cause}" for delay in delays[:_CAUSES_NAMED]]
    if rest := delays[_CAUSES_NAMED:]:
        causes.append(f"{duration(sum(delay.time for delay in rest))} to the rest")
    return f"{outcome}; the time goes, at worst, {', '.join(causes)}"


def deadlines_of(graph: Graph) -> Deadlines:
    scheduler = graph.system.scheduler
    policy = scheduler if isinstance(scheduler, str) else scheduler.name
    if not graph.system.tasks:
        return Deadlines(policy, None, [])
    analysis = _Analysis(graph)
    return Deadlines(policy, analysis.overheads, analysis.responses())


def _doubts(conduct: Conduct, task: Task, response: Response) -> Iterator[str]:
    name, component = quote(task.name), quote(task.component)
    if not conduct.graph.own_threads[task.component].count:
        yield f"{component} has no thread that could be task {name}"
    if response.priority != task.priority:
        yield f"task {name} counts at priority {response.priority}, since {component} never sets another"
    for place, other in conduct.shared_semaphores(task):
        semaphores = f"semaphores that it shares with {quote(other)} in {quote(place)}"
        yield f"the bound of {name} leaves out {semaphores}"


def deadline_findings(graph: Graph, deadlines: Deadlines) -> Iterator[Finding]:
    conduct = Conduct(graph)
    for response in deadlines.tasks:
        task, where = graph.system.tasks[response.name], str(graph.system.where("task", response.name))
        if not response.meets_deadline:
            message = f"task {quote(task.name)} can miss its deadline of {duration(task.deadline)}"
            yield Finding("error", "deadlines", where, f"{message}: {response.reason}")
        for doubt in _doubts(conduct, task, response):
            yield Finding("warning", "deadlines", where, doubt)
