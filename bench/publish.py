"""Copies a full report of `patina bench` into bench/results.json, docs/plots/, the manual and the README."""

import re
import shutil
import sys
import tomllib
from collections import Counter
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from patina_rtos.bench import plots, tables
from patina_rtos.bench.results import Results, missed_bars, read_results
from patina_rtos.bench.rows import ROWS
from patina_rtos.bench.tables import Table, number
from patina_rtos.paths import SOURCE_ROOT

LINUX = "Linux PREEMPT_RT*"
Medians = dict[str, dict[str, int]]

HEADLINES = {
    "invocation": "Call into another component and back",
    "switch_thread": "Thread switch",
    "interrupt": "Interrupt to driver",
    "channel_l2h": "Message to a more urgent component",
    "mutex_contended": "Contended mutex",
}
HEADLINE_SYSTEMS = ("Patina", "seL4, bare kernel", "Composite Patina")
PAGES = ("README.md", "docs/performance.md")
_GENERATED = re.compile(r"(<!-- (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)

#: Table III of the Patina paper: its Composite and seL4 columns, then the files here. The first match counts.
PARTS = {
    "Event handling": (249, 1016, r"components/evtmgr/|lib/patina/event"),
    "Channels": (688, 1911, r"components/chanmgr/|lib/ringbuf/|lib/patina/(channel|endpoint|transfer)"),
    "Timers": (191, 1681, r"components/timermgr/|lib/patina/timer"),
    "Scheduling, synchronisation": (2569, 1863, r"components/sched/|lib/blockpoint/|lib/patina/thread"),
    "Memory, capabilities": (696, 8110, r"components/capmgr/|lib/patina/memory"),
    "Core system, libraries, drivers": (5175, 5075, r"components/|lib/"),
    "Kernel": (9227, 9300, r"kernel/"),
}
_STRING_OR_COMMENT = re.compile(
    r"""("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|/\*.*?\*/|//[^\n]*""", re.DOTALL
)


def lines_of_code(source: str) -> int:
    code = _STRING_OR_COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), source)
    return sum(bool(line.strip()) for line in code.splitlines())


def sizes() -> Table:
    ours: Counter[str] = Counter()
    for top in ("kernel", "components", "lib"):
        for path in (SOURCE_ROOT / top).rglob("*.[chS]"):
            name = path.relative_to(SOURCE_ROOT).as_posix()
            part = next(part for part, (*_, files) in PARTS.items() if re.match(files, name))
            ours[part] += lines_of_code(path.read_text(encoding="utf-8"))
    counts = {part: (ours[part], composite, sel4) for part, (composite, sel4, _) in PARTS.items()}
    totals = [sum(column) for column in zip(*counts.values(), strict=True)]
    rows = [[part, *map(number, row)] for part, row in [*counts.items(), ("Sum", totals)]]
    return Table("", ["part", "Patina", "paper: Composite", "paper: seL4"], rows)


def medians(results: Results) -> Medians:
    peers = tomllib.loads((SOURCE_ROOT / "bench/peers.toml").read_text(encoding="utf-8"))
    del peers["version"]
    ours = {name: row.median for name, row in results.rows.items() if row.bar}
    return {"Patina": ours, **peers, LINUX: {name: row.median for name, row in results.linux.items()}}


def beside_peers(systems: Medians) -> Table:
    rows = [[row, *(number(figures.get(row)) for figures in systems.values())] for row in systems["Patina"]]
    return Table("", ["row", *(name.replace("*", r"\*") for name in systems)], rows)


def headlines(systems: Medians) -> Table:
    rows = [
        [title, *(number(systems[name].get(row)) for name in HEADLINE_SYSTEMS)]
        for row, title in HEADLINES.items()
    ]
    return Table("", ["", *HEADLINE_SYSTEMS], rows)


def draw_peers(systems: Medians) -> Figure:
    figure = Figure(figsize=(9, 6), layout="constrained")
    axes = figure.subplots()
    rows = list(systems["Patina"])
    colours = ("#0072b2", "#d55e00", "#009e73", "#999999", "#cc79a7", "#333333")
    for (name, figures), colour, marker in zip(systems.items(), colours, "osD+x^", strict=True):
        shown = [row for row in rows if row in figures]
        values, places = [figures[row] for row in shown], [rows.index(row) for row in shown]
        size, layer = (90, 3) if name == "Patina" else (36, 4)
        axes.scatter(values, places, s=size, c=colour, marker=marker, label=name, zorder=layer)
    axes.set_yticks(range(len(rows)), [f"{ROWS[row].title}  ({systems['Patina'][row]:,})" for row in rows])
    axes.set(xscale="log", xlabel="instructions on one emulated Cortex-A9; fewer is better")
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    note = "Patina's medians are in brackets. * A generic Debian build, which flatters Patina."
    figure.legend(loc="outside lower center", ncols=3, frameon=False, title=note, title_fontsize=9)
    return figure


def markdown(table: Table, align: str = "--:") -> str:
    rows = [[f"`{first}`" if first in ROWS else first, *others] for first, *others in table.rows]
    rule = ["---", *[align] * (len(table.headings) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (table.headings, rule, *rows))


def sections(results: Results) -> dict[str, str]:
    misses = "\n".join(f"- {miss}." for miss in missed_bars(results))
    counts = sorted({row.samples for row in results.rows.values()})
    spans = Table("", ["row", "a sample is"], [[row.name, row.span] for row in ROWS.values()])
    return {
        "overheads": markdown(tables.overheads(results)),
        "verdict": f"Each row has {counts[-1]:,} samples, and `restart` {results.rows['restart'].samples:,}. "
        + (f"These bars are missed:\n\n{misses}" if misses else "Every bar in these tables is met."),
        "headlines": markdown(headlines(medians(results))),
        "peers": markdown(beside_peers(medians(results))),
        "load": markdown(tables.under_load(results)),
        "crowd": markdown(tables.in_a_crowd(results)),
        "rows": markdown(spans, "---"),
    }


def renewed(page: str, fresh: dict[str, str]) -> str:
    return _GENERATED.sub(
        lambda found: f"{found[1]}{fresh[found[2]]}\n{found[3]}" if found[2] in fresh else found[0], page
    )


def main(report: Path) -> None:
    results = read_results(report / "results.json")
    if not (
        results.linux
        and all(run.keys() == ROWS.keys() for run in (results.rows, results.load, results.crowd))
    ):
        sys.exit(f"{report} must hold every row, with --load, --crowd and --linux")
    fresh = sections(results) | {"sizes": markdown(sizes())}
    for page in (SOURCE_ROOT / name for name in PAGES):
        page.write_text(renewed(page.read_text(encoding="utf-8"), fresh), encoding="utf-8")
    folder = SOURCE_ROOT / "docs/plots"
    folder.mkdir(exist_ok=True)
    shutil.copyfile(report / "results.json", SOURCE_ROOT / "bench/results.json")
    shutil.copyfile(report / "figure4.svg", folder / "figure4.svg")
    shutil.copyfile(plots.save(draw_peers(medians(results)), report / "peers"), folder / "peers.svg")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
