"""The report's tables, as text that the terminal, the page and the manual each lay out."""

from collections.abc import Iterator
from dataclasses import dataclass

from patina_rtos.bench.results import Results, grown, load_ran
from patina_rtos.bench.rows import GROWTH_BAR, ISOLATION_BARS, LINKED, NETWORK_ROWS, RELEASES
from patina_rtos.bench.variants import CROWD_BAR, CROWDS, FEATURES, WAKE_UP_BAR, allowance

LINUX_CAVEAT = "Counting instructions flatters Patina. The linux.json of this report names the kernel."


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
    headings += ["modelled cycles", "their bar"]
    rows = [
        [
            name,
            *map(number, (row.mean, row.stddev, row.p95, row.max, row.median)),
            _against(row.median, row.bar),
            *map(number, (row.kernel_entries, row.address_space_switches, row.modelled_cycles)),
            _against(row.modelled_cycles or 0, row.cycle_bar),
        ]
        for name, row in results.rows.items()
    ]
    used = [column for column in range(len(headings)) if any(row[column] for row in rows)]
    note = (
        "Entries into the kernel, switches of address space and modelled cycles are those of one sample. "
        "The cycles are an estimate with warm caches, which is good to about a quarter."
    )
    return Table(
        f"Overheads in {results.unit}",
        [headings[column] for column in used],
        [[row[column] for column in used] for row in rows],
        note if headings.index("entries") in used else "",
    )


def with_features(results: Results) -> Table:
    measured = [feature for feature in FEATURES if results.of(feature)]

    def cell(feature: str, name: str) -> str:
        if not (row := results.of(feature).get(name)):
            return ""
        added, most = row.median - results.rows[name].median, allowance(feature, name)
        return f"{row.median:,} ({added:+,} of {most}){' MISSED' * (added > most)}"

    rows = [
        [name, number(row.median), *(cell(feature, name) for feature in measured)]
        for name, row in results.rows.items()
        if any(name in results.of(feature) for feature in measured)
    ]
    note = "Each median is followed by what it adds to the plain one, and the most that it may add."
    return Table("With what real threads have", ["row", "plain", *measured], rows, note)


def under_load(results: Results) -> Table:
    rows = [
        [
            name,
            *map(number, (results.rows[name].median, row.median, row.p99, row.max)),
            _against(row.max, WAKE_UP_BAR if name in RELEASES else None),
            number(row.work_beside) + " MISSED" * (not load_ran(row)),
        ]
        for name, row in results.load.items()
    ]
    headings = ["row", "median alone", "median", "99%", "max", "bar for max", "chores"]
    note = "Chores are those that the load finished during the row. It must finish some, and never idle."
    return Table("Beside hostile, less urgent components", headings, rows, note)


def in_a_crowd(results: Results) -> Table:
    rows = []
    for name, row in results.crowd.items():
        alone = results.rows[name].median
        figures = map(number, (alone, row.median, row.max))
        verdict = _against(row.median / alone, CROWD_BAR)
        rows.append([name, *figures, ratio(row.median, alone), verdict, number(row.work_beside)])
    headings = ["row", "median alone", "median", "max", "ratio", "bar", "crowd's wake-ups"]
    return Table(f"Among {CROWDS['crowd'].title}", headings, rows)


def wake_ups_in_crowds(results: Results) -> Table:
    rows = []
    for variant, crowd in CROWDS.items():
        for name, row in results.wake_ups(variant).items():
            alone = results.rows[name].median if name in results.rows else 0
            growth = [ratio(row.median, alone), _against(row.median / alone, CROWD_BAR) if alone else ""]
            latest = [number(row.max), _against(row.max, WAKE_UP_BAR)]
            rows.append([name, crowd.title, number(row.median), *growth, *latest])
    headings = ["row", "crowd", "median", "ratio", "bar", "latest", "bar"]
    note = "crowd_sleepers and crowd_timers are how late the crowd's own wake-ups are."
    return Table("Wake-ups by time in each crowd", headings, rows, note)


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


def network(results: Results) -> Table:
    rows = []
    for name, row in NETWORK_ROWS.items():
        if name in results.rows and name + LINKED in results.rows:
            isolated, linked = results.rows[name].median, results.rows[name + LINKED].median
            figures = (
                f"{each / 1024:.2f}" if name in ISOLATION_BARS else number(each)
                for each in (isolated, linked)
            )
            rows.append(
                [
                    row.title,
                    *figures,
                    ratio(isolated, linked),
                    _against(isolated / linked, ISOLATION_BARS.get(name)),
                ]
            )
    return Table("The network, in instructions", ["", "isolated", "in one component", "ratio", "bar"], rows)


def changes(old: Results, new: Results) -> Table:
    rows = []
    for variant in ("plain", *FEATURES):
        slower = grown(old, new, variant)
        for name, row in new.of(variant).items():
            label = name if variant == "plain" else f"{name} with {FEATURES[variant].title}"
            if before := old.of(variant).get(name):
                change = f"{row.median / before.median - 1:+.1%}" if before.median else ""
                figures = map(number, (before.median, row.median, before.max, row.max))
                rows.append([label, *figures, change, "SLOWER" if name in slower else ""])
            elif variant == "plain":
                rows.append([label, "", number(row.median), "", number(row.max), "new", ""])
    headings = ["row", "old median", "median", "old max", "max", "change", ""]
    return Table("Changes", headings, rows, f"SLOWER marks a median that grew by over {GROWTH_BAR - 1:.0%}.")


def all_tables(results: Results, old: Results | None) -> Iterator[Table]:
    further = (
        make(results)
        for make in (with_features, under_load, in_a_crowd, wake_ups_in_crowds, beside_linux, network)
    )
    yield overheads(results)
    yield from (table for table in further if table.rows)
    if old:
        yield changes(old, results)
