"""Turns records into a timeline.

The kernel records only its entries. Each names the thread and the domain that made it, which have
therefore run since the entry before. So the kernel's own time counts for the side that it enters.
"""

from collections import defaultdict
from collections.abc import Iterable

from patina_rtos.abi import ABI, numbers
from patina_rtos.compose import Image
from patina_rtos.compose.stubs import ENTRY_PREFIX
from patina_rtos.demangle import demangle
from patina_rtos.thread_names import thread_names
from patina_rtos.trace.records import Record
from patina_rtos.trace.timeline import CONSTRUCTOR, IDLE, INTERRUPTS, Call, Mark, Run, Timeline, Wait

_KINDS = {number: name.removeprefix("TRACE_") for name, number in ABI.items() if name.startswith("TRACE_")}
_TAKING = numbers("kernel/handlers/handler.h")


def replay(records: Iterable[Record], image: Image) -> Timeline:
    state = _Replay(image)
    for record in records:
        state.step(record)
    return state.finish()


class _Replay:
    def __init__(self, image: Image) -> None:
        graph = image.plan.layout.graph
        self._hz = graph.system.board.timer_hz
        self._thread_names, self._thread_mask = thread_names(graph), graph.thread_mask
        self._domains = {number: name for name, number in graph.numbers.items()}
        served = {
            address: (server, symbol.removeprefix(ENTRY_PREFIX))
            for server, linked in image.plan.linked.items()
            for symbol, address in linked.symbols.items()
            if symbol.startswith(ENTRY_PREFIX)
        }
        names = demangle(function for _, function in served.values())
        self._entries = {address: (server, names[function]) for address, (server, function) in served.items()}
        self._interrupts = {number: name for name, _ in graph.devices for number in graph.interrupts(name)}
        self._interrupts |= {ABI["INTERRUPT_ALARM"]: "timer", ABI["INTERRUPT_NONE"]: "spurious"}

        self._timeline = Timeline()
        self._now: int | None = None
        self._booted_at = 0
        self._handlers = graph.system.handlers
        self._interrupted = self._runner = CONSTRUCTOR  # for whom the scheduler works, when it runs
        self._calls: defaultdict[str, list[Call]] = defaultdict(list)  # by thread, those still open
        self._waits: dict[str, Wait] = {}
        self._answered_at = 0  # of the last interrupt that a thread answered before the scheduler knew of it

    def step(self, record: Record) -> None:
        uptime = record.ticks * 10**9 // self._hz
        if self._now is not None and self._booted_at + uptime < self._now:  # The clock has begun again.
            self._end_threads()
            self._booted_at, self._runner = self._now, CONSTRUCTOR
        time = self._booted_at + uptime
        since, self._now = time if self._now is None else self._now, time
        kind, component = _KINDS.get(record.kind), self._domains[record.domain]
        if kind == "HANDLER":
            self._after_handler(record, Run(since, time, INTERRUPTS, "sched"))
            return
        if component != "sched":
            self._runner = self._name(record.thread)
            self._come_back(self._runner, component, since)
            if self._runner in self._waits:
                self._answered_at = since
                self._wake(self._runner, INTERRUPTS, since)
        self._add_run(Run(since, time, self._runner, IDLE if self._runner == IDLE else component))

        if kind == "CALL" and record.second in self._entries:
            call = Call(time, time, self._runner, component, *self._entries[record.second])
            self._calls[self._runner].append(call)
        elif kind == "CALL" and component == "sched" and record.first == ABI["SLOT_IDLE"]:
            self._runner = IDLE
        elif kind == "INTERRUPT":
            self._interrupted, self._runner = self._runner, INTERRUPTS
        elif kind == "FAULT" and component == "procmgr":
            self._mark(self._runner, "fault", f"in {self._domains[record.first]}, at {record.second:#010x}")
        elif kind == "HANG" and component == "procmgr":
            self._mark(self._runner, "fault", f"in {self._domains[record.first]}, which hung")
        elif component == "sched":  # Any component can make the call for a note. Only these count.
            self._note(kind, record, time)

    def finish(self) -> Timeline:
        self._end_threads()
        self._timeline.calls.sort(key=lambda call: (call.start, -call.end))
        self._timeline.waits.sort()
        self._timeline.marks.sort(key=lambda mark: mark.time)
        return self._timeline

    def _after_handler(self, record: Record, run: Run) -> None:
        """Masking a line that came too soon counts for its handler too."""
        device = self._interrupts.get(record.first)
        if device in self._handlers:
            owner = self._handlers[device].owner
            run = run._replace(thread=f"{owner}.{device} handler", component=owner)
            kind = "handler" if record.second == _TAKING["HANDLER_HAS_RUN"] else "too soon"
            self._timeline.marks.append(Mark(run.start, run.thread, kind, device))
        self._add_run(run)
        if record.second != _TAKING["NOT_TAKEN"]:
            self._runner = self._interrupted

    def _name(self, thread_id: int) -> str:
        return self._thread_names[thread_id & self._thread_mask] if thread_id else CONSTRUCTOR

    def _add_run(self, run: Run) -> None:
        runs = self._timeline.runs
        if runs and (runs[-1].thread, runs[-1].component) == (run.thread, run.component):
            runs[-1] = runs[-1]._replace(end=run.end)
        else:
            runs.append(run)

    def _come_back(self, thread: str, component: str, time: int) -> None:
        """Ends the calls that a thread seen in `component` has left, by a return or by unwinding."""
        calls = self._calls[thread]
        for depth in reversed(range(len(calls))):
            if calls[depth].server == component:
                return self._end_calls(thread, depth + 1, time)
            if calls[depth].client == component:
                return self._end_calls(thread, depth, time)
        return None

    def _end_calls(self, thread: str, depth: int, time: int) -> None:
        calls = self._calls[thread]
        self._timeline.calls += (call._replace(end=time) for call in calls[depth:])
        del calls[depth:]

    def _end_wait(self, thread: str, time: int) -> None:
        if wait := self._waits.pop(thread, None):
            self._timeline.waits.append(wait._replace(end=time))

    def _end_thread(self, thread: str, time: int) -> None:
        self._end_wait(thread, time)
        self._end_calls(thread, 0, time)

    def _end_threads(self) -> None:
        for thread in {*self._calls, *self._waits}:
            self._end_thread(thread, self._now or 0)

    def _mark(self, thread: str, kind: str, detail: str) -> None:
        self._timeline.marks.append(Mark(self._now or 0, thread, kind, detail))

    def _wake(self, thread: str, waker: str, time: int) -> None:
        self._end_wait(thread, time)
        self._timeline.marks.append(Mark(time, thread, "wake", f"by {waker}"))

    def _take(self, interrupt: int, time: int) -> None:
        if interrupt >= ABI["INTERRUPT_ANSWERED"]:
            interrupt, time = interrupt - ABI["INTERRUPT_ANSWERED"], self._answered_at
            if self._runner != INTERRUPTS and self._calls[self._runner]:
                self._calls[self._runner].pop()  # The thread makes this call again.
        name = self._interrupts.get(interrupt, str(interrupt))
        self._timeline.marks.append(Mark(time, INTERRUPTS, "interrupt", name))

    def _note(self, kind: str | None, record: Record, time: int) -> None:
        if kind == "TAKE":
            self._take(record.first, time)
        elif kind == "START":
            self._mark(self._name(record.first), "start", f"priority {record.second}")
        elif kind == "BLOCK":
            thread = self._name(record.first)
            function = self._calls[thread][-1].function if self._calls[thread] else "sched"
            self._waits[thread] = Wait(time, time, thread, function)
            self._mark(thread, "block", f"in {function}")
        elif kind == "WAKE" and self._name(record.first) in self._waits:
            self._wake(self._name(record.first), self._runner, time)
        elif kind == "END":
            status = int.from_bytes(record.second.to_bytes(4), signed=True)
            self._end_thread(self._name(record.first), time)
            self._mark(self._name(record.first), "end", f"status {status}")
