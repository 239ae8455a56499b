"""Cumulative distributions, drawn the same way on every run."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import accumulate
from pathlib import Path

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, StrMethodFormatter

from patina_rtos.bench.results import Results, Samples
from patina_rtos.bench.rows import ROWS

#: The panels of Figure 4 in the Patina paper.
FIGURE_4 = ("mutex_contended", "timer", "channel_event_l2h")

# Label, colour and line style. Lines often coincide, so they differ in more than colour.
_RUNS = {
    "plain": ("Patina", "#0072b2", "-"),
    "load": ("under load", "#d55e00", "--"),
    "crowd": ("in a crowd", "#009e73", ":"),
    "linux": ("Linux PREEMPT_RT", "#555555", "-"),
}
_WIDEST_LINEAR = 8  # largest over smallest sample


def save(figure: Figure, stem: Path) -> Path:
    """Writes a PNG and an SVG, and returns the latter."""
    with matplotlib.rc_context({"svg.hashsalt": "patina"}):
        figure.savefig(stem.with_suffix(".png"), dpi=120)
        figure.set_layout_engine("none")  # It is laid out now, and that is the slow part.
        figure.savefig(stem.with_suffix(".svg"), metadata={"Date": None, "Creator": None})
    return stem.with_suffix(".svg")


def _draw(axes: Axes, name: str, results: Results, runs: Mapping[str, Samples]) -> None:
    shown = {run: samples[name] for run, samples in runs.items() if run in _RUNS and name in samples}
    bar = results.rows[name].bar
    marks = [bound(values) for values in shown.values() for bound in (min, max)] + ([bar] if bar else [])
    if max(marks) > _WIDEST_LINEAR * min(marks) > 0:
        left, right = min(marks) / 1.6, max(marks) * 1.6
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 3) if right < 1000 * left else (1,)))
        axes.xaxis.set_minor_formatter(NullFormatter())
    else:
        left, right = 0, max(marks) * 1.25 + 1
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))

    for run, samples in shown.items():
        values, counts = zip(*sorted(Counter(samples).items()), strict=True)
        shares = [count / len(samples) for count in accumulate(counts)]
        label, colour, style = _RUNS[run]
        axes.step([values[0], *values], [0, *shares], where="post", label=label, c=colour, ls=style, lw=2)
        axes.plot(values[-1], 1, "o", c=colour, markersize=4)
    if bar:
        axes.axvline(bar, label="bar for the median", c="#999999", ls="-.", lw=1)
    axes.set(xlim=(left, right), ylim=(0, 1.04), xlabel=results.unit)
    axes.set_title(ROWS[name].title if name in ROWS else name, fontsize=11)
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)


def _figure(names: list[str], results: Results, runs: Mapping[str, Samples]) -> Figure:
    figure = Figure(figsize=(1.2 + 3.6 * len(names), 3.7), layout="constrained")
    panels = figure.subplots(1, len(names), sharey=True, squeeze=False)[0]
    legend: dict[str, Artist] = {}
    for axes, name in zip(panels, names, strict=True):
        _draw(axes, name, results, runs)
        handles, labels = axes.get_legend_handles_labels()
        legend |= dict(zip(labels, handles, strict=True))
    panels[0].set_ylabel("share of samples")
    figure.legend(
        legend.values(),
        list(legend),
        loc="outside lower center",
        ncols=3 * len(names),
        frameon=False,
        fontsize=9,
        title="A dot marks the maximum.",
        title_fontsize=8,
    )
    return figure


def figures(results: Results, runs: Mapping[str, Samples]) -> Iterator[tuple[str, Figure]]:
    """Each with the stem of its files."""
    if all(name in results.rows for name in FIGURE_4):
        yield "figure4", _figure(list(FIGURE_4), results, runs)
    for name in results.rows:
        yield f"cdf-{name}", _figure([name], results, runs)
