"""Reads what lib/patina/measure.c prints, as QEMU or a terminal program saved it."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from patina_rtos.bench.results import Samples, Statistics, Unit, summarise
from patina_rtos.bench.rows import BARS, CLOCK_CHECK
from patina_rtos.bench.variants import VARIANTS
from patina_rtos.diagnostics import CompositionError, Diagnostic, Where, quote

VERSION = 1
_FIRST_CPU = "cortex-a9"  # that of a log which names none

# Whatever comes before a record, such as a time stamp or the component's name, is no part of it.
_RECORD = re.compile(r"\bmeasure/([0-9]{1,9}) (.*)")
_ESCAPE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\x00")
_NAME, _NUMBER = r"(\w[\w-]{0,30})", r"([0-9]{1,20})"
_KINDS = {
    "emulated": re.compile(r"emulated ([1-9][0-9]{0,3})(?: ([a-z0-9-]{1,30}))?"),
    "suite": re.compile(rf"suite {_NUMBER} ({'|'.join(VARIANTS)}) \."),
    "beside": re.compile(rf"beside {_NAME} {_NUMBER} {_NUMBER} \.", re.ASCII),
    "series": re.compile(rf"series {_NAME} {_NUMBER} (ns|cycles) {_NUMBER}", re.ASCII),
    "samples": re.compile(rf"samples {_NAME}((?: [0-9]{{1,20}})+)", re.ASCII),
    "end": re.compile(rf"end {_NAME} {_NUMBER} \.", re.ASCII),
}


def emulation_record(nanoseconds_per_instruction: int, cpu: str) -> str:
    """The guest cannot know that its nanoseconds stand for instructions, so the host says so."""
    return f"measure/{VERSION} emulated {nanoseconds_per_instruction} {cpu}"


@dataclass(frozen=True)
class Measurement:
    unit: Unit
    series: Samples
    variant: str | None  # None for a user's own system
    incomplete: str | None = None  # what is missing, if the log is cut off
    cpu: str = _FIRST_CPU  # of an emulated run
    #: By row: the load's chores or the crowd's wake-ups during it, and the turns of a loop below the load.
    work_beside: Counter[str] = field(default_factory=Counter)
    idle_turns: Counter[str] = field(default_factory=Counter)

    def statistics(self) -> dict[str, Statistics]:
        has_bars = self.variant == "plain" and self.unit == "instructions"
        rows = summarise(self.series, BARS.get(self.cpu) if has_bars else None)
        for name, row in rows.items():
            row.work_beside = self.work_beside.get(name)
            row.idle_turns = self.idle_turns.get(name) if self.variant == "load" else None
        return rows


@dataclass
class _Series:
    count: int
    overhead: int
    values: list[int] = field(default_factory=list)


class _Reader:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._line = 0
        self._step = 1
        self._cpu = _FIRST_CPU
        self._ended = 0
        self._unit: Unit = "ns"
        self._variant: str | None = None
        self._expected: int | None = None
        self._open: dict[str, _Series] = {}
        self._done: Samples = {}
        self._work: Counter[str] = Counter()
        self._idle: Counter[str] = Counter()
        self._damaged: Diagnostic | None = None

    def _error(self, message: str) -> CompositionError:
        return CompositionError(Diagnostic(Where(self._path, self._line or None), message))

    def read(self, line: str) -> None:
        self._line += 1
        if not (record := _RECORD.search(_ESCAPE.sub("", line))):
            return
        if self._damaged:  # Only the last record may be broken: there the capture was cut off.
            raise CompositionError(self._damaged)
        if int(record[1]) != VERSION:
            raise self._error(f"this log has version {record[1]}, and only version {VERSION} can be read")
        text = record[2].strip()
        kind = text.partition(" ")[0]
        if kind in _KINDS and (fields := _KINDS[kind].fullmatch(text)):
            getattr(self, f"_on_{kind}")(*fields.groups())
        else:
            self._damaged = self._error(f"this record is damaged: {quote(text)}").diagnostics[0]

    def _on_emulated(self, step: str, cpu: str | None) -> None:
        self._step, self._cpu = int(step), cpu or _FIRST_CPU

    def _on_suite(self, count: str, variant: str) -> None:
        if self._done:
            raise self._error("a second run begins here; keep one run in the file")
        self._expected, self._variant = int(count), variant

    def _on_beside(self, name: str, work: str, idle: str) -> None:
        self._work[name] += int(work)
        self._idle[name] += int(idle)

    def _on_series(self, name: str, count: str, unit: Unit, overhead: str) -> None:
        # The suite takes a long row in batches.
        if name in self._open or (name in self._done and not self._variant):
            raise self._error(f"a second series is named {quote(name)}")
        if int(count) == 0:
            raise self._error(f"series {quote(name)} has no samples")
        self._unit = unit
        self._open[name] = _Series(int(count), int(overhead))

    def _series(self, name: str) -> _Series:
        if name not in self._open:
            raise self._error(f"the start of series {quote(name)} is missing; capture from before the boot")
        return self._open[name]

    def _on_samples(self, name: str, values: str) -> None:
        self._series(name).values += map(int, values.split())

    def _on_end(self, name: str, total: str) -> None:
        series = self._series(name)
        if len(series.values) != series.count:
            raise self._error(f"series {quote(name)} has {len(series.values)} of its {series.count} samples")
        if sum(series.values) % 2**64 != int(total):
            raise self._error(f"the samples of series {quote(name)} do not add up: the capture is damaged")
        overhead = self._steps(series.overhead)
        self._done.setdefault(name, []).extend(max(self._steps(v) - overhead, 0) for v in series.values)
        self._ended += 1
        del self._open[name]

    def _steps(self, value: int) -> int:
        """A tick is under half an instruction, so rounding gives the exact count."""
        return (value + self._step // 2) // self._step

    def finish(self) -> Measurement:
        self._line = 0
        missing = [f"in series {quote(name)}" for name in self._open]
        if self._expected and self._ended < self._expected:
            missing.append(f"after {self._ended} of {self._expected} series")
        if self._damaged and not missing:
            missing.append("in its last record")
        incomplete = f"the log is cut off {', '.join(missing)}" if missing else None
        emulated = self._step > 1
        if self._unit == "cycles" and self._done and not any(map(any, self._done.values())):
            raise self._error("the cycle counter stood still, as it does in QEMU")
        loops = self._done.pop(CLOCK_CHECK, []) if self._variant else []
        if emulated:
            self._check_clock(loops)
        if not self._done:
            raise self._error(incomplete or "there is no output of patina_measure_print() in this log")
        unit = "instructions" if emulated else self._unit
        return Measurement(unit, self._done, self._variant, incomplete, self._cpu, self._work, self._idle)

    def _check_clock(self, loops: list[int]) -> None:
        for number, measured in enumerate(loops, 1):
            if measured != (known := 2 * number + 3):
                raise self._error(f"the clock is not exact: a loop of {known} instructions took {measured}")


def parse(lines: Iterable[str], path: Path) -> Measurement:
    reader = _Reader(path)
    for line in lines:
        reader.read(line)
    return reader.finish()


def read_log(path: Path) -> Measurement:
    with path.open(encoding="utf-8", errors="replace") as lines:
        return parse(lines, path)
