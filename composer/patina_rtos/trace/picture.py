"""A timeline as a picture: a row for each thread, coloured by the component that it ran in."""

from collections import defaultdict
from pathlib import Path

from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from patina_rtos.managers import MANAGERS
from patina_rtos.trace.timeline import IDLE, Timeline

_WIDTH, _DPI = 13, 130  # inches, and dots in one
_MARKS = {"wake": ("^", "#333333", 14), "interrupt": ("v", "#333333", 14), "fault": ("X", "#d00000", 90)}
_BLOCKED, _IDLE = "#b8b8b8", "#dddddd"


def draw_timeline(timeline: Timeline, window: tuple[int, int], title: str, path: Path) -> None:
    start, end = window
    unit, scale = ("ms", 1e6) if end - start >= 5_000_000 else ("µs", 1e3)
    runs = [run for run in timeline.runs if run.end >= start and run.start <= end]
    present = {run.thread for run in runs}
    rows = {thread: row for row, thread in enumerate(t for t in timeline.threads() if t in present)}
    palette = [colormaps["tab20"](shade + 2 * hue) for shade in (0, 1) for hue in range(10) if hue != 7]
    components = sorted({run.component for run in runs} - {IDLE}, key=lambda name: (name in MANAGERS, name))
    colours = {name: palette[index % len(palette)] for index, name in enumerate(components)}

    height = 1.4 + 0.32 * max(len(rows), min(len(components) + 4, 20) * 0.7)
    figure = Figure(figsize=(_WIDTH, height), dpi=_DPI, layout="constrained")
    axes = figure.subplots()
    bars: defaultdict[tuple[str, str], list[tuple[float, float]]] = defaultdict(list)
    for run in runs:
        bars[run.thread, run.component].append((run.start / scale, (run.end - run.start) / scale))
    # An outline keeps a bar of less than a pixel visible. Applications are drawn last, on top.
    for thread, component in sorted(
        bars, key=lambda key: (key[1] not in MANAGERS, key[0].startswith(f"{key[1]}."))
    ):
        span = (rows[thread] - 0.25, 0.5)
        axes.broken_barh(bars[thread, component], span, color=colours.get(component, _IDLE), linewidth=0.5)

    legend: list[Artist] = [Patch(color=colour) for colour in colours.values()]
    labels = [*colours, "blocked"]
    waits = [wait for wait in timeline.waits if wait.thread in rows]
    starts, ends = [wait.start / scale for wait in waits], [wait.end / scale for wait in waits]
    legend.append(axes.hlines([rows[wait.thread] for wait in waits], starts, ends, _BLOCKED, zorder=0))
    for kind, (shape, colour, size) in _MARKS.items():
        if marks := [mark for mark in timeline.marks if mark.kind == kind and mark.thread in rows]:
            times, places = (
                [mark.time / scale for mark in marks],
                [rows[mark.thread] + 0.36 for mark in marks],
            )
            legend.append(axes.scatter(times, places, size, colour, marker=shape, linewidths=0, zorder=3))
            labels.append(kind)

    axes.set_yticks(range(len(rows)), list(rows))
    axes.set(xlim=(start / scale, end / scale), ylim=(len(rows) - 0.4, -0.6), xlabel=f"time ({unit})")
    axes.ticklabel_format(axis="x", useOffset=False)
    axes.set_title(title, loc="left", parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(legend, labels, loc="outside right upper", frameon=False, ncols=1 + len(labels) // 21)
    figure.savefig(path)
