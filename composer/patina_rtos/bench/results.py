"""results.json: each row's statistics, and which bars they miss."""

import math
import statistics
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from patina_rtos.bench.rows import GROWTH_BAR, RELEASES, SPREAD_BAR
from patina_rtos.bench.variants import CROWD_BAR, CROWD_SERIES, CROWDS, FEATURES, WAKE_UP_BAR, allowance
from patina_rtos.board import DEFAULT_BOARD
from patina_rtos.diagnostics import CompositionError, Diagnostic, Where
from patina_rtos.paths import SOURCE_ROOT

Unit = Literal["instructions", "cycles", "ns"]
#: The samples of each row.
Samples = dict[str, list[int]]


class Statistics(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    samples: int
    mean: float
    stddev: float
    min: int
    median: int
    p95: int
    p99: int
    max: int
    bar: int | None = None
    kernel_entries: int | None = None
    address_space_switches: int | None = None
    modelled_cycles: int | None = None  # an estimate, for one sample
    cycle_bar: int | None = None
    work_beside: int | None = None  # the load's chores, or the crowd's wake-ups, during the row
    idle_turns: int | None = None  # of a loop that runs only when the load does not

    @classmethod
    def of(cls, samples: Sequence[int]) -> "Statistics":
        """Each percentile is a sample: the least that so many of the samples do not exceed."""
        ordered = sorted(samples)
        median, p95, p99 = (ordered[math.ceil(len(ordered) * percent / 100) - 1] for percent in (50, 95, 99))
        return cls(
            samples=len(ordered),
            mean=round(statistics.fmean(ordered), 2),
            stddev=round(statistics.pstdev(ordered), 2),
            min=ordered[0],
            median=median,
            p95=p95,
            p99=p99,
            max=ordered[-1],
        )


class Results(BaseModel):
    version: Literal[1]
    unit: Unit
    source: str
    incomplete: str | None = None
    rows: dict[str, Statistics]
    load: dict[str, Statistics] = {}
    crowd: dict[str, Statistics] = {}
    linux: dict[str, Statistics] = {}
    variants: dict[str, dict[str, Statistics]] = {}  # all but `load` and `crowd`
    crowd_wake_ups: dict[str, dict[str, Statistics]] = {}  # by crowd, its own

    def of(self, variant: str) -> dict[str, Statistics]:
        older = {"plain": self.rows, "load": self.load, "crowd": self.crowd}
        return older[variant] if variant in older else self.variants.get(variant, {})

    def add(self, variant: str, rows: dict[str, Statistics]) -> None:
        if own := {name: rows.pop(name) for name in CROWD_SERIES if name in rows}:
            self.crowd_wake_ups[variant] = own
        if variant in ("load", "crowd"):
            self.of(variant).update(rows)
        else:
            self.variants[variant] = rows

    def wake_ups(self, variant: str) -> dict[str, Statistics]:
        """The series that start at a due time."""
        rows = {name: row for name, row in self.of(variant).items() if name in RELEASES}
        return rows | self.crowd_wake_ups.get(variant, {})

    def write(self, path: Path) -> None:
        path.write_text(self.model_dump_json(indent=1, exclude_defaults=True) + "\n", encoding="utf-8")


def summarise(samples: Samples, bars: Mapping[str, int] | None = None) -> dict[str, Statistics]:
    rows = {name: Statistics.of(values) for name, values in samples.items()}
    for name, row in rows.items():
        row.bar = (bars or {}).get(name)
    return rows


def committed_path(board: str) -> Path:
    """Of an emulated board's results, which `make performance` renews."""
    return SOURCE_ROOT / "bench" / ("results.json" if board == DEFAULT_BOARD else f"results-{board}.json")


def read_results(path: Path) -> Results:
    try:
        return Results.model_validate_json(path.read_text(encoding="utf-8-sig", errors="replace"))
    except ValidationError as error:
        raise invalid_file(path, "a results.json of version 1", error) from error


def invalid_file(path: Path, expected: str, error: ValidationError) -> CompositionError:
    first = error.errors()[0]
    reason = ": ".join(filter(None, (".".join(map(str, first["loc"])), first["msg"])))
    return CompositionError(Diagnostic(Where(path), f"this is not {expected} ({reason})"))


def misses(results: Results) -> Iterator[tuple[str, str]]:
    """Each missed bar: a name for it that holds no figure, and a sentence."""
    for name, row in results.rows.items():
        if row.bar is not None and row.median > row.bar:
            yield name, f"{name}: the median of {row.median:,} is over the bar of {row.bar:,}"
        if row.cycle_bar and row.modelled_cycles and row.modelled_cycles > row.cycle_bar:
            over = f"are over the bar of {row.cycle_bar:,}"
            yield f"{name} cycles", f"{name}: the {row.modelled_cycles:,} modelled cycles {over}"
        if row.bar is not None and row.max > SPREAD_BAR * row.median:
            over = f"over {SPREAD_BAR} times the median, {row.median:,}"
            yield f"{name} spread", f"{name}: the maximum of {row.max:,} is {over}"
    for variant, feature in FEATURES.items():
        for name, row in results.of(variant).items():
            if (added := row.median - results.rows[name].median) > (most := allowance(variant, name)):
                yield f"{name} {variant}", f"{name}: {feature.title} adds {added:,}, over the {most} allowed"
    for variant in ("load", *CROWDS):
        where = "under load" if variant == "load" else f"among {CROWDS[variant].title}"
        for name, row in results.of(variant).items():
            if variant != "load" and row.median > CROWD_BAR * (alone := results.rows[name].median):
                over = f"over {CROWD_BAR} times {alone:,}"
                yield f"{name} {variant}", f"{name}: the median of {row.median:,} {where} is {over}"
            if variant == "load" and not load_ran(row):
                yield f"{name} idle", f"{name}: the load did not run throughout"
        for name, row in results.wake_ups(variant).items():
            if row.max > WAKE_UP_BAR:
                over = f"over the bar of {WAKE_UP_BAR:,}"
                yield f"{name} {variant} latest", f"{name}: the maximum of {row.max:,} {where} is {over}"


def load_ran(row: Statistics) -> bool:
    """Older results do not say."""
    return row.work_beside != 0 and not row.idle_turns


def missed_bars(results: Results) -> Iterator[str]:
    return (sentence for _, sentence in misses(results))


def grown(old: Results, new: Results, variant: str = "plain") -> list[str]:
    before = old.of(variant)
    return [
        name
        for name, row in new.of(variant).items()
        if name in before and row.median > GROWTH_BAR * before[name].median
    ]
