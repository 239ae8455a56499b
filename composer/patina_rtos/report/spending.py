"""Whether a component's own tasks can use up its budget."""

from collections.abc import Container

from patina_rtos.model import Task
from patina_rtos.report.busy_window import ONCE, Load
from patina_rtos.report.loads import BLOCKING, Loads, Outcome


def is_plainly_spent(model: Loads, name: str, endless: Container[str]) -> bool:
    """Knowing these first keeps their tasks from making other budgets look too small."""
    budget, tasks = model.budgets[name], model.conduct.tasks_of[name]
    return bool(tasks) and (
        any(task.name in endless for task in tasks)
        or sum(model.job(task).within(budget.period) for task in tasks) >= budget.size
        or model.conduct.pays_for_clients(name)
    )


def may_spend(model: Loads, name: str, outcomes: dict[str, Outcome]) -> bool:
    """Any overhead within a response may be charged to its budget, but none twice."""
    budget, tasks = model.budgets[name], model.conduct.tasks_of[name]
    work = lent = in_responses = in_period = 0
    for task in tasks:
        bound, loads = outcomes[task.name].bound, outcomes[task.name].loads
        if bound is None:
            return True
        jobs = -(-(budget.period + bound) // task.period)
        overheads = [load for load in loads if not load.is_paid_for and load.cause != BLOCKING]
        periodic = [load for load in overheads if load.period != ONCE]
        work += jobs * (task.wcet + sum(load.cost for load in overheads if load.period == ONCE))
        lent += jobs * _lent_by(model, task, bound, loads)
        in_responses += jobs * sum(load.within(bound) for load in periodic)
        in_period = max(in_period, sum(load.within(budget.period + bound) for load in periodic))
    work += model.guards.of_watchdog(name).within(budget.period)  # also between its jobs
    lent = min(lent, _work_of_holders(model, name, outcomes))
    return bool(tasks) and work + lent + min(in_responses, in_period) >= budget.size


def _lent_by(model: Loads, task: Task, bound: int, loads: list[Load]) -> int:
    if not model.conduct.can_wait(task):
        return 0
    equals = [t for t in model.tasks if t.priority == task.priority and t.component != task.component]
    is_built_in = isinstance(model.conduct.graph.system.scheduler, str)
    if is_built_in and not any(each.slice for each in (task, *equals)):
        to_equals = sum(map(model.blocking.section, equals))
    else:  # An equal that gets ahead again and again may do all its work under a mutex.
        holders = filter(model.blocking.section, equals)
        to_equals = sum(model.job(each).within(bound + each.period) for each in holders)
    return to_equals + sum(load.cost for load in loads if load.cause == BLOCKING)


def _work_of_holders(model: Loads, name: str, outcomes: dict[str, Outcome]) -> int:
    """In one period of a budget, which cannot lend more than that."""
    blocking, period, work = model.blocking, model.budgets[name].period, 0
    for task in filter(blocking.section, model.tasks):
        bound = outcomes[task.name].bound
        if bound is None:
            return ONCE
        waits = blocking.section(task) - task.critical_section
        job = Load(task.name, task.wcet * (task.component != name) + waits, task.period, bound)
        work += job.grown(model.slice_growth(0)).within(period)
    return ONCE if blocking.has_strangers else work
