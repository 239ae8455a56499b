"""What a run did, in the script's names. Times are nanoseconds since the timer first started."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

#: They stand in for a thread while none runs.
IDLE, INTERRUPTS, CONSTRUCTOR = "idle", "interrupts", "system.constructor"


def is_application_thread(name: str) -> bool:
    return name[-1].isdigit() or name.endswith(" handler")


class Run(NamedTuple):
    """The CPU ran one thread in one component."""

    start: int
    end: int
    thread: str
    component: str


class Call(NamedTuple):
    """An invocation, with all the time that the thread was preempted or blocked in it."""

    start: int
    end: int
    thread: str
    client: str
    server: str
    function: str


class Wait(NamedTuple):
    start: int
    end: int
    thread: str
    function: str  # the scheduler's, that it blocked in


class Mark(NamedTuple):
    time: int
    thread: str
    kind: str  # start, block, wake, end, interrupt, handler, too soon or fault
    detail: str


@dataclass
class Timeline:
    runs: list[Run] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    waits: list[Wait] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)

    @property
    def start(self) -> int:
        return self.runs[0].start if self.runs else 0

    @property
    def end(self) -> int:
        return self.runs[-1].end if self.runs else 0

    def threads(self) -> list[str]:
        """Applications' threads first, and the stand-ins last."""
        names = {run.thread for run in self.runs} | {mark.thread for mark in self.marks}
        return sorted(names, key=lambda n: (n == IDLE, n == INTERRUPTS, not is_application_thread(n), n))

    def turns(self) -> list[Run]:
        """Runs joined from one switch to the next. Each has the component that it began in."""
        turns: list[Run] = []
        for run in self.runs:
            if turns and turns[-1].thread == run.thread:
                turns[-1] = turns[-1]._replace(end=run.end)
            else:
                turns.append(run)
        return turns

    def cpu_time(self) -> Counter[tuple[str, str]]:
        """By thread and component."""
        times: Counter[tuple[str, str]] = Counter()
        for run in self.runs:
            times[run.thread, run.component] += run.end - run.start
        return times
