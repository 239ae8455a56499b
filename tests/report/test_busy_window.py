"""The solver against `response-time-analysis`, which is too slow for the report on large sets."""

import random
from dataclasses import dataclass

import pytest
from response_time_analysis import edf, fp
from response_time_analysis import model as rta

from patina_rtos.report.busy_window import ONCE, Blocker, Load, bound_if_last, bounds_by_deadline

HORIZON = 10**7


@dataclass(frozen=True)
class Numbered(rta.Task):
    """The library tells tasks apart by value, so it would take twins for one."""

    number: int = 0


def oracle(analysis, loads, index):
    tasks = [
        Numbered(
            rta.PeriodicWithJitter(load.period, load.jitter),
            rta.FullyPreemptive(rta.WCET(load.cost)),
            rta.Deadline(load.deadline or 1),
            rta.Priority(1),
            number,
        )
        for number, load in enumerate(loads)
    ]
    return analysis.rta(rta.taskset(tasks), tasks[index], rta.IdealProcessor(), HORIZON).response_time_bound


def draw(dice, scale):
    count, share = dice.randint(2, 6), dice.uniform(0.5, 0.95)
    periods = [dice.randint(8 * scale, 40 * scale) for _ in range(count)]
    return [
        Load("", int(period * share / count), period, deadline=dice.randint(period // 2, period))
        for period in periods
    ]


@pytest.mark.parametrize("seed", range(4))
def test_going_last(seed):
    dice = random.Random(seed)
    for _ in range(50):
        own, *others = draw(dice, 10)
        others = [
            Load("", load.cost, load.period, dice.choice([0, load.period - load.cost])) for load in others
        ]
        assert bound_if_last(own, others) == oracle(fp, [own, *others], 0)


@pytest.mark.parametrize("scale", [2, 1000])
def test_by_deadline(scale):
    """Deadlines that lie close together are tried as one, which may add a little."""
    dice = random.Random(scale)
    for _ in range(60):
        loads = draw(dice, scale)
        bounds = bounds_by_deadline(loads, ())
        for index, load in enumerate(loads):
            exact = oracle(edf, loads, index)
            assert exact <= bounds[load.deadline] <= exact + load.deadline // 50


def test_only_a_task_that_is_due_later_blocks():
    loads = [Load("", 2, 100, deadline=10), Load("", 20, 100, deadline=90)]
    assert bounds_by_deadline(loads, [Blocker(1, 0, 10), Blocker(5, 0, 90)]) == {10: 7, 90: 22}
    assert bounds_by_deadline(loads, [Blocker(5, 90, ONCE)]) == {10: 2, 90: 27}


def test_a_full_cpu_has_no_bound():
    loads = [Load("", 5, 10, deadline=10), Load("", 10, 20, deadline=20)]
    assert bound_if_last(loads[0], loads[1:]) is None
    assert bounds_by_deadline(loads, ()) is None
