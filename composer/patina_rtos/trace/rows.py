"""Which rows a timeline's picture has."""

from collections import Counter
from typing import NamedTuple

from patina_rtos.trace.timeline import IDLE, INTERRUPTS, Timeline, is_application_thread

#: A system thread that takes this much of the window has a row, whenever it ran.
_NOTABLE_SHARE = 0.01
#: Of the whole trace, this much at either end counts as the system's boot and its end.
_FRINGE = 0.01


class Row(NamedTuple):
    name: str
    threads: list[str]
    share: float  # of the window


def rows_of(timeline: Timeline, window: tuple[int, int]) -> list[Row]:
    """System threads that only began or ended the system share one."""
    start, end = window
    runs = [run for run in timeline.runs if run.end >= start and run.start <= end]
    times: Counter[str] = Counter()
    for run in runs:
        times[run.thread] += min(run.end, end) - max(run.start, start)

    def row(name: str, threads: list[str]) -> Row:
        return Row(name, threads, sum(times[thread] for thread in threads) / (end - start))

    fringe = _FRINGE * (timeline.end - timeline.start)
    at_work = {run.thread for run in runs if timeline.start + fringe < run.start < timeline.end - fringe}
    rows = [row(thread, [thread]) for thread in timeline.threads() if thread in times]
    stand_ins = [each for each in rows if each.name in (INTERRUPTS, IDLE)]
    threads = [each for each in rows if each not in stand_ins]
    idle = [each.name for each in threads if each.name not in at_work and each.share < _NOTABLE_SHARE]
    idle = [name for name in idle if not is_application_thread(name)]
    if len(idle) < 2:
        return rows
    kept = (each for each in threads if each.name not in idle)
    return [*kept, row(f"{len(idle)} idle system threads", idle), *stand_ins]
