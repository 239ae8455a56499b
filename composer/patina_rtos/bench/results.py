"""results.json: each row's statistics, and which bars they miss."""

import math
import statistics
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from patina_rtos.bench.rows import CROWD_BAR, GROWTH_BAR, LOADED_RELEASE_BAR, RELEASES, SPREAD_BAR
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


def missed_bars(results: Results) -> Iterator[str]:
    for name, row in results.rows.items():
        if row.bar is not None and row.median > row.bar:
            yield f"{name}: the median of {row.median:,} is over the bar of {row.bar:,}"
        if row.bar is not None and row.max > SPREAD_BAR * row.median:
            yield f"{name}: the maximum of {row.max:,} is over {SPREAD_BAR} times the median, {row.median:,}"
        if name in results.crowd and (crowded := results.crowd[name].median) > CROWD_BAR * row.median:
            yield f"{name}: the median of {crowded:,} in a crowd is over {CROWD_BAR} times {row.median:,}"
    for name in RELEASES:
        if name in results.load and (worst := results.load[name].max) > LOADED_RELEASE_BAR:
            yield f"{name}: the maximum of {worst:,} under load is over the bar of {LOADED_RELEASE_BAR:,}"


def grown(old: Results, new: Results) -> list[str]:
    return [
        name
        for name, row in new.rows.items()
        if name in old.rows and row.median > GROWTH_BAR * old.rows[name].median
    ]
