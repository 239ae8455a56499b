"""A timeline as a picture: a row for each thread, coloured by the component that it ran in."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.typing import ColorType

from patina_rtos.managers import MANAGERS
from patina_rtos.trace.rows import rows_of
from patina_rtos.trace.timeline import IDLE, Run, Timeline

_WIDTH, _DPI = 13, 130  # inches, and dots in one
_MARKS = {"wake": ("^", "#333333", 14), "interrupt": ("v", "#333333", 14), "fault": ("X", "#d00000", 90)}
_BLOCKED, _IDLE = "#b8b8b8", "#dddddd"
_BAR = 0.6  # of a row's height
_LEAST_WIDTH, _MARGIN = 0.0022, 0.004  # of the window; the first is about three dots
_LEAST_SHARE = 0.0001


def draw_timeline(timeline: Timeline, window: tuple[int, int], title: str, path: Path) -> None:
    start, end = window
    unit, scale = ("ms", 1e6) if end - start >= 5_000_000 else ("µs", 1e3)
    runs = [run for run in timeline.runs if run.end >= start and run.start <= end]
    labelled = rows_of(timeline, window)
    rows = {thread: place for place, row in enumerate(labelled) for thread in row.threads}
    palette = [colormaps["tab20"](shade + 2 * hue) for shade in (0, 1) for hue in range(10) if hue != 7]
    components = sorted({run.component for run in runs} - {IDLE}, key=lambda name: (name in MANAGERS, name))
    colours = {name: palette[index % len(palette)] for index, name in enumerate(components)}

    height = 1.4 + 0.45 * max(len(labelled), min(len(components) + 4, 20) * 0.5)
    figure = Figure(figsize=(_WIDTH, height), dpi=_DPI, layout="constrained")
    axes = figure.subplots()
    _draw_runs(axes, runs, rows, colours, _LEAST_WIDTH * (end - start), scale)

    legend: list[Artist] = [Patch(color=colour) for colour in colours.values()]
    labels = [*colours, "blocked"]
    waits = [wait for wait in timeline.waits if wait.thread in rows]
    starts, ends = [wait.start / scale for wait in waits], [wait.end / scale for wait in waits]
    legend.append(axes.hlines([rows[wait.thread] for wait in waits], starts, ends, _BLOCKED, zorder=0))
    for kind, (shape, colour, size) in _MARKS.items():
        if marks := [mark for mark in timeline.marks if mark.kind == kind and mark.thread in rows]:
            times, places = (
                [mark.time / scale for mark in marks],
                [rows[mark.thread] + 0.41 for mark in marks],
            )
            legend.append(axes.scatter(times, places, size, colour, marker=shape, linewidths=0, zorder=3))
            labels.append(kind)

    axes.set_yticks(range(len(labelled)), [row.name for row in labelled])
    shares = axes.secondary_yaxis("right")
    shares.set_ticks(range(len(labelled)), [_percent(row.share) for row in labelled])
    shares.tick_params(length=0)
    shares.spines["right"].set_visible(False)
    margin = _MARGIN * (end - start)
    axes.set_xlim((start - margin) / scale, (end + margin) / scale)
    axes.set(ylim=(len(labelled) - 0.4, -0.6), xlabel=f"time ({unit})")
    axes.ticklabel_format(axis="x", useOffset=False)
    axes.set_title(title, loc="left", parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(legend, labels, loc="outside right upper", frameon=False, ncols=1 + len(labels) // 21)
    figure.savefig(path)


def _percent(share: float) -> str:
    return f"{share:.2%}" if share >= _LEAST_SHARE else f"<{_LEAST_SHARE:.2%}"


def _lane(run: Run) -> int:
    """From the top: a thread's own component, other applications, and the system."""
    return 2 if run.component in MANAGERS else int(not run.thread.startswith(f"{run.component}."))


def _draw_runs(
    axes: Axes,
    runs: Sequence[Run],
    rows: Mapping[str, int],
    colours: Mapping[str, ColorType],
    least: float,
    scale: float,
) -> None:
    """A run that is too short to see is widened to `least`, in a lane that keeps it from hiding others."""
    bars: defaultdict[tuple[int, int | None, str], list[tuple[float, float]]] = defaultdict(list)
    for run in runs:
        is_short = run.end - run.start < least and run.thread != IDLE
        lane, width = (_lane(run), least) if is_short else (None, run.end - run.start)
        bars[rows[run.thread], lane, run.component].append(
            ((run.start + run.end - width) / 2 / scale, width / scale)
        )
    # Within a lane, what is rare lies on top.
    for key in sorted(bars, key=lambda key: (key[1] is not None, -len(bars[key]))):
        row, lane, component = key
        span = (row - _BAR / 2, _BAR) if lane is None else (row - _BAR / 2 + lane * _BAR / 3, _BAR / 3)
        colour = colours.get(component, _IDLE)
        axes.broken_barh(bars[key], span, color=colour, linewidth=0.5 * (component == IDLE))
