"""The report's tables, as text that the terminal, the page and the manual each lay out."""

from collections.abc import Iterator
from dataclasses import dataclass

from patina_rtos.bench.results import Results, grown
from patina_rtos.bench.rows import (
    CROWD_BAR,
    CROWD_THREADS,
    CROWD_TIMERS,
    GROWTH_BAR,
    LOADED_RELEASE_BAR,
    RELEASES,
)

LINUX_CAVEAT = (
    "This baseline flatters Patina: it is Debian's generic SMP kernel with tracing compiled in, "
    "and no lean build was measured."
)


@dataclass(frozen=True)
class Table:
    title: str
    headings: list[str]
    rows: list[list[str]]
    note: str = ""


def number(value: float | None) -> str:
    return "" if value is None else f"{value:,.1f}" if isinstance(value, float) else f"{value:,}"


def ratio(value: int, base: int) -> str:
    return f"{value / base:.2f}" if base else ""


def _against(value: float, bar: float | None) -> str:
    return "" if bar is None else f"{number(bar)} {'met' if value <= bar else 'MISSED'}"


def overheads(results: Results) -> Table:
    """The columns of Table II in the Patina paper, and more."""
    headings = ["row", "avg", "std dev", "95%", "max", "median", "bar", "entries", "switches"]
    rows = [
        [
            name,
            *map(number, (row.mean, row.stddev, row.p95, row.max, row.median)),
            _against(row.median, row.bar),
            *map(number, (row.kernel_entries, row.address_space_switches)),
        ]
        for name, row in results.rows.items()
    ]
    used = [column for column in range(len(headings)) if any(row[column] for row in rows)]
    note = "Entries into the kernel and switches of address space are those of one sample."
    return Table(
        f"Overheads in {results.unit}",
        [headings[column] for column in used],
        [[row[column] for column in used] for row in rows],
        note if headings.index("entries") in used else "",
    )


def under_load(results: Results) -> Table:
    rows = [
        [
            name,
            *map(number, (results.rows[name].median, row.median, row.p99, row.max)),
            _against(row.max, LOADED_RELEASE_BAR if name in RELEASES else None),
        ]
        for name, row in results.load.items()
    ]
    headings = ["row", "median alone", "median", "99%", "max", "bar for max"]
    return Table("Beside hostile, less urgent components", headings, rows)


def in_a_crowd(results: Results) -> Table:
    rows = []
    for name, row in results.crowd.items():
        alone = results.rows[name].median
        verdict = _against(row.median / alone, CROWD_BAR)
        rows.append([name, *map(number, (alone, row.median, row.max)), ratio(row.median, alone), verdict])
    headings = ["row", "median alone", "median", "max", "ratio", "bar"]
    return Table(f"With {CROWD_THREADS} more threads and {CROWD_TIMERS} timers", headings, rows)


def beside_linux(results: Results) -> Table:
    rows = [
        [
            name,
            *map(number, (row.mean, row.stddev, row.p95, row.max, row.median, results.rows[name].median)),
            ratio(row.median, results.rows[name].median),
        ]
        for name, row in results.linux.items()
    ]
    headings = ["row", "avg", "std dev", "95%", "max", "median", "Patina", "ratio"]
    return Table("Linux PREEMPT_RT", headings, rows, f"{LINUX_CAVEAT} Its invocation is a null system call.")


def changes(old: Results, new: Results) -> Table:
    rows, slower = [], grown(old, new)
    for name, row in new.rows.items():
        if before := old.rows.get(name):
            change = f"{row.median / before.median - 1:+.1%}" if before.median else ""
            figures = map(number, (before.median, row.median, before.max, row.max))
            rows.append([name, *figures, change, "SLOWER" if name in slower else ""])
        else:
            rows.append([name, "", number(row.median), "", number(row.max), "new", ""])
    headings = ["row", "old median", "median", "old max", "max", "change", ""]
    return Table("Changes", headings, rows, f"SLOWER marks a median that grew by over {GROWTH_BAR - 1:.0%}.")


def all_tables(results: Results, old: Results | None) -> Iterator[Table]:
    further = (under_load(results), in_a_crowd(results), beside_linux(results))
    yield overheads(results)
    yield from (table for table in further if table.rows)
    if old:
        yield changes(old, results)
