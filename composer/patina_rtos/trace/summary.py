"""A timeline's totals."""

from collections import Counter
from typing import Any

from rich.console import Console
from rich.table import Column, Table

from patina_rtos.trace.timeline import Timeline

FORMAT_VERSION = 1


def _owner(thread: str) -> str:
    return thread.partition(".")[0]


def summarise(timeline: Timeline, recorded: int, dropped: int) -> dict[str, Any]:
    threads: dict[str, dict[str, int]] = {thread: {} for thread in timeline.threads()}
    components: Counter[str] = Counter()
    for (thread, component), time in timeline.cpu_time().most_common():
        threads[thread][component] = time
        components[component] += time
    worked: Counter[str] = Counter()
    for thread, times in threads.items():
        worked[_owner(thread)] += sum(times.values())
    wake_ups = Counter(_owner(mark.thread) for mark in timeline.marks if mark.kind == "wake")
    calls = Counter((call.client, call.server, call.function) for call in timeline.calls)
    marks = Counter(mark.kind for mark in timeline.marks)
    return {
        "version": FORMAT_VERSION,
        "recorded": recorded,
        "dropped": dropped,
        "duration_ns": timeline.end - timeline.start,
        "counts": {
            "switches": max(len(timeline.turns()) - 1, 0),
            "invocations": len(timeline.calls),
            **{f"{kind}s": marks[kind] for kind in ("block", "wake", "interrupt", "fault")},
            **({"handlers": marks["handler"]} if marks["handler"] else {}),
        },
        "cpu_ns_by_thread": threads,
        "cpu_ns_by_component": dict(components.most_common()),
        "owners": {name: {"wake_ups": wake_ups[name], "cpu_ns": time} for name, time in worked.most_common()},
        "invocations": [
            {"client": client, "server": server, "function": function, "count": count}
            for (client, server, function), count in sorted(calls.items())
        ],
    }


def print_summary(summary: dict[str, Any]) -> None:
    console = Console(markup=False, highlight=False)
    by_thread = {thread: sum(times.values()) for thread, times in summary["cpu_ns_by_thread"].items()}
    for title, times in (("thread", by_thread), ("component", summary["cpu_ns_by_component"])):
        numbers = (Column(name, justify="right") for name in ("CPU µs", "%"))
        table = Table(title, *numbers, box=None, pad_edge=False)
        for name, time in Counter(times).most_common():
            table.add_row(name, f"{time / 1000:.2f}", f"{100 * time / (summary['duration_ns'] or 1):.2f}")
        console.print("", table)
    numbers = (Column(name, justify="right") for name in ("CPU µs", "wake-ups", "a second"))
    table = Table("threads of", *numbers, box=None, pad_edge=False)
    for name, own in summary["owners"].items():
        rate = own["wake_ups"] * 1e9 / (summary["duration_ns"] or 1)
        table.add_row(name, f"{own['cpu_ns'] / 1000:.2f}", str(own["wake_ups"]), f"{rate:.1f}")
    console.print("", table)
    print("\n" + ", ".join(f"{name}: {count}" for name, count in summary["counts"].items()))
