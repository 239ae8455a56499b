"""Response times from periodic loads. A busy window lasts while any load has work left."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

ONCE = 1 << 62  # a period that never comes round
#: In a task's own periods: a longer busy window counts as endless.
_HORIZON = 100
#: So does one whose end is not found in so many rounds. That takes a CPU that is all but full.
_ROUNDS = 5000
#: Deadlines that lie closer than this part of their distance from the window's start are tried together.
_CLOSE = 512


@dataclass(frozen=True)
class Load:
    cause: str
    cost: int
    period: int
    jitter: int = 0  # how much sooner than a period after the first the second can come
    deadline: int | None = None  # relative, of one that gives way to an earlier deadline
    task: str | None = None  # whose jobs it is a part of
    is_paid_for: bool = False  # never from the budget of the task that it delays

    def within(self, window: int) -> int:
        return self.cost * -(-(window + self.jitter) // self.period)

    def grown(self, part: float) -> "Load":
        return replace(self, cost=self.cost + math.ceil(self.cost * part)) if part else self


class Blocker(NamedTuple):
    """It can delay the jobs that are due from `start` until before `stop`, counted from a window's start."""

    time: int
    start: int
    stop: int


_Terms = list[tuple[int, int, int]]  # cost, period, jitter


def share(loads: Iterable[Load]) -> float:
    return math.fsum(load.cost / load.period for load in loads)


def _merged(loads: Iterable[Load]) -> _Terms:
    costs: dict[tuple[int, int], int] = {}
    for load in loads:
        costs[load.period, load.jitter] = costs.get((load.period, load.jitter), 0) + load.cost
    return [(cost, *times) for times, cost in costs.items()]


def _demand(terms: _Terms, window: int) -> int:
    return -sum([cost * ((-window - jitter) // period) for cost, period, jitter in terms])


def _end(work: int, terms: _Terms, at_least: int) -> int | None:
    """When `work` is done, if all of `terms` go first."""
    window = max(at_least, 1)
    for _ in range(_ROUNDS):
        if (needed := work + _demand(terms, window)) <= window:
            return window
        window = needed
    return None


def bound_if_last(own: Load, others: Sequence[Load]) -> int | None:
    """The longest response of `own` if every other load goes first."""
    if share([own, *others]) >= 1:
        return None
    terms, worst, end = _merged(others), 0, 0
    for job in range(_HORIZON):
        if (next_end := _end((job + 1) * own.cost, terms, end + own.cost)) is None:
            return None
        end = next_end
        worst = max(worst, end - job * own.period)
        if end <= (job + 1) * own.period:
            return worst
    return None


def bounds_by_deadline(loads: Sequence[Load], blockers: Sequence[Blocker]) -> dict[int, int] | None:
    """The longest response for each relative deadline among `loads`. Those without one always go first.

    Take a window in which only jobs that are due by some time run. Its length depends on that time and not
    on whose job is last (Spuri, 1996), so one pass over the deadlines serves all tasks.
    """
    busy = _end(sum(blocker.time for blocker in blockers), _merged(loads), 1) if share(loads) < 1 else None
    if busy is None:
        return None
    first = _merged(load for load in loads if load.deadline is None)
    # Merging treats the deadline as it would a jitter.
    ranked = _merged(replace(load, jitter=load.deadline) for load in loads if load.deadline)
    deadlines = sorted({deadline for _, _, deadline in ranked})
    lateness = dict.fromkeys(deadlines, -ONCE)  # the most, from each deadline up to the next

    due, window = deadlines[0], 1
    while due < busy + deadlines[-1]:
        # Jobs due up to `last` count as if due at `due`, which errs on the safe side.
        last = min([due + due // _CLOSE, *(deadline - 1 for deadline in deadlines if deadline > due)])
        counts = [max((last - deadline) // period + 1, 0) for _, period, deadline in ranked]
        jobs = [
            (cost, period, count) for (cost, period, _), count in zip(ranked, counts, strict=True) if count
        ]
        blocked = sum(time for time, start, stop in blockers if start <= last and due < stop)
        while True:
            work = sum([cost * min(-(-window // period), count) for cost, period, count in jobs])
            if (needed := blocked + work + _demand(first, window)) <= window:
                break
            window = needed
        section = max(deadline for deadline in deadlines if deadline <= due)
        lateness[section] = max(lateness[section], window - due)
        due = min(d + count * period for (_, period, d), count in zip(ranked, counts, strict=True))

    bounds, latest = {}, -ONCE
    for deadline in reversed(deadlines):
        latest = max(latest, lateness[deadline])
        bounds[deadline] = deadline + latest
    return bounds
