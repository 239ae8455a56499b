"""A timeline in the JSON trace event format, which Perfetto opens."""

import json
import math
from collections.abc import Iterator
from pathlib import Path

from patina_rtos.trace.timeline import Timeline

FORMAT_VERSION = 1

# Perfetto groups tracks by "process".
_CPU, _THREADS, _BLOCKED = 1, 2, 3

_Event = dict[str, object]


def write_perfetto(timeline: Timeline, dropped: int, path: Path) -> None:
    trace = {
        "displayTimeUnit": "ns",
        "metadata": {"version": FORMAT_VERSION, "dropped": dropped},
        "traceEvents": list(_events(timeline, dropped)),
    }
    path.write_text(json.dumps(trace, separators=(",", ":")), encoding="utf-8")


def _track(group: int, row: int) -> _Event:
    """Thread ids are global in Perfetto, so those of two groups must differ."""
    return {"pid": group, "tid": (row + 1) * 10 + group}


def _microseconds(nanoseconds: int) -> float:
    """Perfetto multiplies by 1000 and truncates, and drops the slices that overlap as a result."""
    time = nanoseconds / 1000
    while int(time * 1000) < nanoseconds:
        time = math.nextafter(time, math.inf)
    return time


def _slice(track: _Event, category: str, name: str, start: int, end: int, **details: str) -> _Event:
    times = {"ts": _microseconds(start), "dur": _microseconds(end - start)}
    return {"ph": "X", "cat": category, "name": name, **times, **track, "args": details}


def _instant(track: _Event, category: str, name: str, time: int, scope: str = "t") -> _Event:
    return {"ph": "i", "cat": category, "name": name, "ts": _microseconds(time), "s": scope, **track}


def _events(timeline: Timeline, dropped: int) -> Iterator[_Event]:
    rows = {thread: row for row, thread in enumerate(timeline.threads())}
    tracks = [(_track(_CPU, 0), "thread"), (_track(_CPU, 1), "component")]
    tracks += [(_track(group, row), thread) for group in (_THREADS, _BLOCKED) for thread, row in rows.items()]
    for group, name in {_CPU: "CPU", _THREADS: "Invocations", _BLOCKED: "Blocked"}.items():
        yield {"ph": "M", "name": "process_name", "pid": group, "args": {"name": name}}
    for track, name in tracks:
        yield {"ph": "M", "name": "thread_name", **track, "args": {"name": name}}

    for turn in timeline.turns():
        yield _slice(_track(_CPU, 0), "switch", turn.thread, turn.start, turn.end)
    for run in timeline.runs:
        yield _slice(_track(_CPU, 1), "run", run.component, run.start, run.end, thread=run.thread)
    for call in timeline.calls:
        track, ends = _track(_THREADS, rows[call.thread]), {"client": call.client, "server": call.server}
        yield _slice(track, "invocation", call.function, call.start, call.end, **ends)
    for wait in timeline.waits:
        yield _slice(_track(_BLOCKED, rows[wait.thread]), "wait", wait.function, wait.start, wait.end)
    for mark in timeline.marks:
        yield _instant(
            _track(_THREADS, rows[mark.thread]), mark.kind, f"{mark.kind} {mark.detail}", mark.time
        )
    if dropped:
        yield _instant(_track(_CPU, 0), "dropped", f"{dropped} later events were dropped", timeline.end, "g")
