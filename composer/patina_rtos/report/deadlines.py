"""A bound on the response time of each task that the script describes.

Whatever can delay a task becomes a periodic load, and `response-time-analysis` solves for the bound.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from response_time_analysis import edf, fp
from response_time_analysis import model as rta

from patina_rtos.build.graph import Graph
from patina_rtos.diagnostics import quote
from patina_rtos.model import Component, Task
from patina_rtos.report.findings import Finding
from patina_rtos.report.harm import ceiling
from patina_rtos.report.overheads import Overheads, overheads_of
from patina_rtos.report.quantities import duration

#: In a task's own periods: a longer busy window counts as endless.
_HORIZON = 100
_CAUSES_NAMED = 3
_ONCE = 1 << 62  # a period that never comes round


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
class _Load:
    cause: str
    cost: int
    period: int
    jitter: int = 0
    deadline: int | None = None  # of one that gives way to an earlier deadline

    def within(self, window: int) -> int:
        return self.cost * -(-(window + self.jitter) // self.period)


@dataclass(frozen=True)
class _Numbered(rta.Task):
    """The library tells tasks apart by value, so it would take twins for one."""

    number: int = 0


def _solve(own: _Load, others: list[_Load], *, by_deadline: bool) -> int | None:
    loads = [own, *others]
    if sum(Fraction(load.cost, load.period) for load in loads) >= 1:
        return None
    tasks = [
        _Numbered(
            rta.PeriodicWithJitter(load.period, load.jitter),
            rta.FullyPreemptive(rta.WCET(load.cost)),
            rta.Deadline(load.deadline or 1),
            rta.Priority(1),
            number,
        )
        for number, load in enumerate(loads)
    ]
    # The search by deadline visits every release of every load.
    horizon = min(
        _HORIZON * own.period, _HORIZON**2 * min(load.period for load in loads) if by_deadline else _ONCE
    )
    solve = edf.rta if by_deadline else fp.rta
    return solve(rta.taskset(tasks), tasks[0], rta.IdealProcessor(), horizon).response_time_bound


class _Analysis:
    def __init__(self, graph: Graph) -> None:
        self.graph, self.system, self.overheads = graph, graph.system, overheads_of(graph)
        self.tasks = list(self.system.tasks.values())
        described = {task.component for task in self.tasks}
        #: Components with threads of which the script says nothing.
        self.opaque = [
            c
            for name, c in self.system.components.items()
            if graph.own_threads[name].count and name not in described
        ]
        #: Described components whose budget may run out.
        self.throttled: set[str] = set()

    def responses(self) -> list[Response]:
        """Until a budget first runs out, bounds that ignore it hold, and they say whether it can."""
        while True:
            responses = [self._response(task) for task in self.tasks]
            spent = {name for name, c in self.system.components.items() if self._may_spend(c, responses)}
            if spent <= self.throttled:
                return responses
            self.throttled |= spent

    def _may_spend(self, component: Component, responses: list[Response]) -> bool:
        if not (component.budget and component.period):
            return False
        demand = 0
        for task, response in zip(self.tasks, responses, strict=True):
            if task.component == component.name:
                if response.bound is None:
                    return True
                cost = self._cost(task) + self._release + self._blocking(task)
                demand += _Load(task.name, cost, task.period, response.bound).within(component.period)
        return demand >= component.budget

    @property
    def _release(self) -> int:
        return self.overheads.release + self.overheads.meter

    def _cost(self, task: Task) -> int:
        return task.wcet + self.overheads.suspend + self.overheads.refill + self.overheads.meter

    def _blocking(self, task: Task) -> int:
        """Under inheritance, each task that would otherwise give way can finish one critical section."""
        equals_give_way = self.system.scheduler == "edf"
        return sum(
            other.critical_section + self.overheads.lock
            for other in self.tasks
            if other is not task
            and other.critical_section
            and (other.priority < task.priority + equals_give_way or other.component in self.throttled)
        )

    def _ceiling(self, component: Component) -> int:
        priorities = (task.priority for task in self.tasks if task.component == component.name)
        return max(priorities, default=ceiling(self.graph, component.name))

    def _budget_loads(self, task: Task) -> Iterator[_Load]:
        for component in (*self.opaque, *map(self.system.components.__getitem__, sorted(self.throttled))):
            budget, period = component.budget, component.period
            if not (budget and period):
                continue
            yield _Load("the system's overheads", 2 * self._release, period)
            if component.name == task.component:
                # A budget runs out no sooner than `budget` into its period, and stays out until its end.
                yield _Load("waiting for its own budget", period - budget, period)
            elif self._ceiling(component) >= task.priority:
                # One period's budget can be spent at its very end, and the next one's at once.
                yield _Load(f"the budget of {component.name}", budget, period, period - budget)

    def _loads(self, task: Task) -> Iterator[_Load]:
        yield _Load("the system's overheads", self.overheads.latency, _ONCE)
        yield _Load("critical sections of less urgent tasks", self._blocking(task), _ONCE)
        for other in self.tasks:
            locking = self.overheads.lock * bool(other.critical_section)
            yield _Load("the system's overheads", self._release + locking, other.period)
            by_budget = other.component in self.throttled and other.component != task.component
            if other is not task and other.priority >= task.priority and not by_budget:
                deadline = other.deadline if other.priority == task.priority else None
                yield _Load(f"task {other.name}", self._cost(other), other.period, deadline=deadline)
        yield from self._budget_loads(task)

    def _response(self, task: Task) -> Response:
        response = Response(
            task.name,
            task.component,
            task.priority,
            task.period,
            task.deadline,
            task.wcet,
            None,
            False,
            None,
            [],
        )
        if unbounded := [c.name for c in self.opaque if not c.budget and self._ceiling(c) >= task.priority]:
            names = ", ".join(map(quote, unbounded))
            why = f"{names} can run at priority {task.priority} or above with neither a [task] nor a budget"
            return replace(response, reason=why)

        own = _Load("its own work", self._cost(task), task.period, deadline=task.deadline)
        loads = [load for load in self._loads(task) if load.cost]
        # Among equals this lets every job go first, so it holds under any policy.
        bound = _solve(own, loads, by_deadline=False)
        if self.system.scheduler == "edf":
            # A more urgent load has the earliest deadline, which is right for as long as this one is met.
            tighter = _solve(own, loads, by_deadline=True)
            if tighter is not None and tighter <= min(task.deadline, bound or _ONCE):
                bound = tighter

        meets = bound is not None and bound <= task.deadline
        delays = _delays([replace(own, period=_ONCE), *loads], min(bound or _ONCE, task.deadline))
        reason = None if meets else _why(task, bound, delays, [own, *loads])
        return replace(response, bound=bound, meets_deadline=meets, reason=reason, delays=delays)


def _delays(loads: list[_Load], window: int) -> list[Delay]:
    times: dict[str, int] = {}
    for load in loads:
        times[load.cause] = times.get(load.cause, 0) + load.within(window)
    return sorted((Delay(*pair) for pair in times.items()), key=lambda delay: -delay.time)


def _why(task: Task, bound: int | None, delays: list[Delay], loads: list[_Load]) -> str:
    if bound is None:
        share = sum(load.cost / load.period for load in loads)
        outcome = f"it and what delays it need {share:.1%} of the CPU, so its response time has no bound"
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


def _unknown_lockers(graph: Graph, task: Task) -> Iterator[tuple[str, str]]:
    """Components without tasks whose threads meet this one's where there may be a mutex."""
    described = {other.component for other in graph.system.tasks.values()}
    visited = graph.reach[task.component] | {task.component}
    for server, application in graph.applications.items():
        if server in visited and "patina_mutex_lock" in application.probe.symbols:
            for name in graph.applications.keys() - described:
                if graph.own_threads[name].count and server in graph.reach[name] | {name}:
                    yield name, server


def deadline_findings(graph: Graph, deadlines: Deadlines) -> Iterator[Finding]:
    for response in deadlines.tasks:
        task, where = graph.system.tasks[response.name], str(graph.system.where("task", response.name))
        if not response.meets_deadline:
            message = f"task {quote(task.name)} can miss its deadline of {duration(task.deadline)}"
            yield Finding("error", "deadlines", where, f"{message}: {response.reason}")
        if not graph.own_threads[task.component].count:
            message = f"{quote(task.component)} has no thread that could be task {quote(task.name)}"
            yield Finding("warning", "deadlines", where, message)
        for name, server in sorted(_unknown_lockers(graph, task)):
            mutexes = f"mutexes that {quote(name)} holds in {quote(server)}"
            message = f"the bound of {quote(task.name)} leaves out {mutexes}"
            yield Finding("warning", "deadlines", where, f"{message}; describe it with a [task]")
