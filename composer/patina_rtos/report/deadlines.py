"""A bound on the response time of each task that the script describes.

conduct.py finds what the script leaves undescribed, loads.py turns all that can delay a task into periodic
loads at the prices of overheads.py, and busy_window.py solves for the bound.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from patina_rtos.build.graph import Graph
from patina_rtos.diagnostics import quote
from patina_rtos.model import Task
from patina_rtos.report.busy_window import ONCE, Blocker, Load, bound_if_last, bounds_by_deadline, share
from patina_rtos.report.conduct import Conduct
from patina_rtos.report.findings import Finding
from patina_rtos.report.loads import BLOCKING, Loads
from patina_rtos.report.overheads import Overheads, overheads_of
from patina_rtos.report.quantities import duration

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


@dataclass(frozen=True)
class _Outcome:
    bound: int | None
    loads: list[Load]  # its own work first; none if `obstacle` leaves nothing to add up
    obstacle: str | None = None


class _Analysis:
    def __init__(self, graph: Graph) -> None:
        self.conduct = Conduct(graph)
        self.tasks, self.policy = self.conduct.tasks, graph.system.scheduler
        self.overheads = overheads_of(self.conduct)
        self.loads = Loads(self.conduct, self.overheads)
        self._by_deadline = cache(bounds_by_deadline)  # The tasks of one priority mostly ask the same.
        #: Described components whose budget may run out.
        self.spent = set(filter(self._is_plainly_spent, self.loads.budgets))
        self.known: dict[str, int] = {}

    def responses(self) -> list[Response]:
        """Until a budget first runs out, bounds that ignore it hold, and they say whether it can."""
        while True:
            outcomes = {task.name: self._outcome(task) for task in self.tasks}
            spent = {
                name for name in self.loads.budgets.keys() - self.spent if self._may_spend(name, outcomes)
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

    def _is_plainly_spent(self, name: str) -> bool:
        """Knowing these first keeps their tasks from making other budgets look too small."""
        budget, tasks = self.loads.budgets[name], self.conduct.tasks_of[name]
        return bool(tasks) and (
            any(task.name in self.conduct.endless for task in tasks)
            or sum(self.loads.job(task).within(budget.period) for task in tasks) >= budget.size
            or self.conduct.pays_for_clients(name)
        )

    def _may_spend(self, name: str, outcomes: dict[str, _Outcome]) -> bool:
        """Any overhead within a response may be charged to its budget, but none twice."""
        budget, tasks = self.loads.budgets[name], self.conduct.tasks_of[name]
        work = in_responses = in_period = 0
        for task in tasks:
            bound, loads = outcomes[task.name].bound, outcomes[task.name].loads
            if bound is None:
                return True
            jobs = -(-(budget.period + bound) // task.period)
            once = sum(load.cost for load in loads if not load.is_paid_for and load.period == ONCE)
            periodic = [load for load in loads if not load.is_paid_for and load.period != ONCE]
            work += jobs * (task.wcet + once + self._lent_to_equals(task, bound))
            in_responses += jobs * sum(load.within(bound) for load in periodic)
            in_period = max(in_period, sum(load.within(budget.period + bound) for load in periodic))
        return bool(tasks) and work + min(in_responses, in_period) >= budget.size

    def _lent_to_equals(self, task: Task, window: int) -> int:
        """An equal that can get ahead again and again may do all its work under a mutex that this wants."""
        equals = [t for t in self.tasks if t.priority == task.priority and t.component != task.component]
        if not self.conduct.can_wait(task):
            return 0
        if isinstance(self.policy, str) and not any(each.slice for each in (task, *equals)):
            return sum(map(self.loads.blocking.section, equals))
        return sum(
            self.loads.job(each).within(window + each.period) for each in equals if each.critical_section
        )

    def _obstacle(self, task: Task) -> str | None:
        """Why nothing bounds it."""
        if task.name in self.conduct.endless:
            return f"it {self.conduct.endless[task.name]}"
        unbounded = [
            stranger
            for stranger in self.conduct.strangers
            if stranger.priority >= task.priority
            and not stranger.component.budget
            and stranger.component.name != task.component
        ]
        if unbounded:
            how = unbounded[0].how
            names = ", ".join(quote(stranger.component.name) for stranger in unbounded if stranger.how == how)
            lacks = "with neither a [task] nor a budget" if how == "run" else "without a budget"
            return f"{names} can {how} at priority {task.priority} or above {lacks}"
        for rival in self.loads.rivals(task, self.spent):
            if rival.name in self.conduct.endless:
                return f"task {quote(rival.name)} can go first, and {self.conduct.endless[rival.name]}"
        return None

    def _outcome(self, task: Task) -> _Outcome:
        if obstacle := self._obstacle(task):
            return _Outcome(None, [], obstacle)
        rivals, others = (
            self.loads.rivals(task, self.spent),
            self.loads.beside_jobs(task, self.spent, self.known),
        )
        own = replace(self.loads.job(task), cause="its own work")
        loads = [*(self.loads.job(rival) for rival in rivals if rival is not task), *others]
        if bound := self._bound_by_deadline(task, rivals, others):
            return _Outcome(bound, [own, *self._ahead_by_deadline(task, rivals, others, bound), *others])
        # Letting every equal go first holds under any policy.
        return _Outcome(bound_if_last(own, loads), [own, *loads])

    def _ahead_by_deadline(
        self, task: Task, rivals: list[Task], others: list[Load], bound: int
    ) -> list[Load]:
        """Splits a bound by cause. The rest of it is work that was under way at the release."""
        ahead = []
        for rival in rivals:
            job = self.loads.job(rival)
            if rival.priority > task.priority:
                ahead.append(job)
            elif rival is not task and rival.deadline <= task.deadline:
                due_sooner = job.within(min(task.deadline - rival.deadline + 1, bound))
                ahead.append(replace(job, cost=due_sooner, period=ONCE))
        rest = bound - task.wcet - sum(load.within(bound) for load in (*ahead, *others))
        return ahead + [Load("earlier jobs of its priority", rest, ONCE, is_paid_for=True)] * (rest > 0)

    def _bound_by_deadline(self, task: Task, rivals: list[Task], others: list[Load]) -> int | None:
        if self.policy != "edf" or self.conduct.is_plain_main(task) or task.component in self.spent:
            return None
        equals = [rival for rival in rivals if rival.priority == task.priority]
        ranked = [equal for equal in equals if not self.conduct.is_plain_main(equal)]
        jobs = [self.loads.job(rival) for rival in rivals if rival.priority > task.priority]
        jobs += [self.loads.job(each, each.deadline) for each in ranked]
        # Nobody is blocked in a window that holds no job which can wait.
        waiters = [each for each in self.loads.blocking.waiters if each.priority >= task.priority]
        names = {each.name for each in ranked}
        start = min((each.deadline * (each.name in names) for each in waiters), default=ONCE)
        blockers = [Blocker(load.cost, start, ONCE) for load in others if load.cause == BLOCKING]
        growth = self.loads.slice_growth(task.priority)
        for equal in equals:
            stop = ONCE if self.conduct.is_plain_main(equal) else equal.deadline
            blockers.append(
                Blocker(math.ceil(self.loads.blocking.section(equal) * (1 + growth)), start, stop)
            )
        jobs += (load for load in others if load.cause != BLOCKING)
        bounds = self._by_deadline(tuple(jobs), tuple(blockers))
        if bounds is None:
            return None
        # Only a sleep releases a job when it need not wait. Any other late job keeps the last one's deadline.
        late = (each for each in ranked if bounds[each.deadline] > each.period)
        return bounds[task.deadline] if all(map(self.conduct.is_released_by_sleep, late)) else None


def _response(task: Task, outcome: _Outcome) -> Response:
    bound, loads = outcome.bound, outcome.loads
    meets = bound is not None and bound <= task.deadline
    once = [replace(own, period=ONCE) for own in loads[:1]]
    delays = _delays([*once, *loads[1:]], min(bound or ONCE, task.deadline))
    reason = None if meets else outcome.obstacle or _why(bound, delays, loads)
    description = (task.name, task.component, task.priority, task.period, task.deadline, task.wcet)
    return Response(*description, bound, meets, reason, delays)


def _delays(loads: list[Load], window: int) -> list[Delay]:
    times: dict[str, int] = {}
    for load in loads:
        times[load.cause] = times.get(load.cause, 0) + load.within(window)
    return sorted((Delay(*pair) for pair in times.items()), key=lambda delay: -delay.time)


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
