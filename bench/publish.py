"""Copies the full reports of `patina bench` into bench/, docs/plots/, the manual and the README."""

import re
import shutil
import sys
import tempfile
import tomllib
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from patina_rtos.bench import plots, tables
from patina_rtos.bench.results import Results, Statistics, committed_path, misses, read_results
from patina_rtos.bench.rows import CYCLE_BARS, ROWS
from patina_rtos.bench.scripts import rows_on
from patina_rtos.bench.tables import Table, number
from patina_rtos.bench.variants import CROWD_SERIES, FEATURES, VARIANTS, rows_of
from patina_rtos.board import DEFAULT_BOARD, load_board
from patina_rtos.compose import build_system
from patina_rtos.paths import SOURCE_ROOT
from patina_rtos.report.memory import memory_of
from patina_rtos.script import load_system

LINUX = "Linux PREEMPT_RT"
Medians = dict[str, dict[str, int]]

HEADLINES = {
    "invocation": "Call into another component and back",
    "switch_thread": "Thread switch",
    "interrupt": "Interrupt to driver",
    "interrupt_process": "The same, while another component runs",
    "channel_l2h": "Message to a more urgent component",
    "mutex_contended": "Contended mutex",
}
HEADLINE_SYSTEMS = ("Patina", "seL4, bare kernel", "Composite Patina")
CORTEX_M_BOARDS = ("qemu-mps2", "qemu-mps2-64k")
#: Each row of the FreeRTOS layer, and the figure of peers-cortex-m.toml that it stands beside.
FREERTOS_ROWS = {
    "freertos_yield": "switch_thread",
    "freertos_mutex": "mutex_uncontended",
    "freertos_contended": "mutex_contended",
    "freertos_semaphore": "semaphore_l2h",
    "freertos_notification": "event_l2h",
    "freertos_queue": "channel_l2h",
    "freertos_interrupt": "interrupt",
}
CORTEX_M_HEADLINES = {row: HEADLINES[row] for row in ("invocation", "switch_thread", "interrupt")} | {
    "led": "Set an LED through its driver"
}
NETWORK_BOARDS = (DEFAULT_BOARD, "qemu-mps2")
PAGES = ("README.md", "docs/performance.md", "docs/cycles.md", "docs/handlers.md")
_GENERATED = re.compile(r"(<!-- (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)

#: Table III of the Patina paper: its Composite and seL4 columns, then the files here. The first match counts.
PARTS = {
    "Event handling": (249, 1016, r"(components|interfaces)/evtmgr/|lib/patina/event"),
    "Channels": (
        688,
        1911,
        r"(components|interfaces)/chanmgr/|lib/ringbuf/|lib/patina/(channel|endpoint|transfer)",
    ),
    "Timers": (191, 1681, r"(components|interfaces)/timermgr/|lib/patina/timer"),
    "Scheduling, synchronisation": (
        2569,
        1863,
        r"(components|interfaces)/sched/|lib/blockpoint/|lib/patina/thread",
    ),
    "Memory, capabilities": (696, 8110, r"(components|interfaces)/capmgr/|lib/patina/memory"),
    "Core system, libraries, drivers": (5175, 5075, r"components/|lib/|packages/|interfaces/(?!kernel|chip)"),
    "Kernel": (9227, 9300, r"kernel/|chips/|interfaces/"),
}
#: The files that each port leaves out.
PORTS = {
    "Patina: Zynq": r"\b(armv7m|mpu|mps2|compact|cmsdk|leds|stm32\w*|spi|i2c)\b",
    "Patina: Cortex-M": r"\b(armv7a|mmu|zynq7000|cadence|gpio|stm32\w*|spi|i2c)\b",
}
#: The paper's systems have nothing like these.
_SERVICES = (
    r"packages/(shell|ethernet|net|flash|ramdisk|files|littlefs|posix|rtos|freertos|cmsis-rtos2)/|lib/cpp/"
)
_STRING_OR_COMMENT = re.compile(
    r"""("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|/\*.*?\*/|//[^\n]*""", re.DOTALL
)


def lines_of_code(source: str) -> int:
    code = _STRING_OR_COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), source)
    return sum(bool(line.strip()) for line in code.splitlines())


def lines_by_part(left_out: str) -> Counter[str]:
    lines: Counter[str] = Counter()
    for top in ("interfaces", "lib", "chips", "kernel", "components", "packages"):
        for path in (SOURCE_ROOT / top).rglob("*.[chS]"):
            name = path.relative_to(SOURCE_ROOT).as_posix()
            if not re.search(f"{left_out}|{_SERVICES}", name):
                part = next(part for part, (*_, files) in PARTS.items() if re.match(files, name))
                lines[part] += lines_of_code(path.read_text(encoding="utf-8"))
    return lines


def sizes() -> Table:
    ports = [lines_by_part(left_out) for left_out in PORTS.values()]
    counts = {
        part: (*(port[part] for port in ports), composite, sel4)
        for part, (composite, sel4, _) in PARTS.items()
    }
    totals = [sum(column) for column in zip(*counts.values(), strict=True)]
    rows = [[part, *map(number, row)] for part, row in [*counts.items(), ("Sum", totals)]]
    return Table("", ["part", *PORTS, "paper: Composite", "paper: seL4"], rows)


def footprint() -> Table:
    system = load_system(SOURCE_ROOT / "composition/sensor-node/system.toml")
    with tempfile.TemporaryDirectory() as out:
        memory = memory_of(build_system(system, Path(out)))
    own = [part for part in memory.parts if part.name not in system.components]
    groups = {f"`{part.name}`": [part] for part in own} | {
        "**Kernel and managers**": own,
        "Applications and the driver": [part for part in memory.parts if part not in own],
    }
    sums = {name: (sum(p.total for p in parts), sum(p.code for p in parts)) for name, parts in groups.items()}
    sums["The channel"] = (memory.shared, 0)
    sums["Padding"] = (memory.padding, memory.flash_padding)
    sums["All"] = (memory.used, memory.flash_used)
    return Table("", ["bytes", "RAM", "flash"], [[name, *map(number, row)] for name, row in sums.items()])


def packages() -> Table:
    memories = []
    for script in ("system.toml", "mps2.toml"):
        with tempfile.TemporaryDirectory() as out:
            image = build_system(load_system(SOURCE_ROOT / "composition/gateway" / script), Path(out))
            memories.append({part.name: part for part in memory_of(image).parts})
    zynq, cortex_m = memories
    titles = {name: f"`{name}`" for name in ("ethernet", "net", "files", "flash", "web")}
    titles["flash"] += ", or a `ramdisk` of 4M"
    rows = [
        [title, *map(number, (zynq[name].code, zynq[name].total, cortex_m[name].code, cortex_m[name].total))]
        for name, title in titles.items()
    ]
    return Table("", ["", "Zynq, code", "Zynq, RAM", "Cortex-M4, flash", "Cortex-M4, RAM"], rows)


def network() -> Table:
    of_boards = {board: tables.network(read_results(network_path(board))) for board in NETWORK_BOARDS}
    rows = [
        [f"`{board}`: {title}", *rest] for board, table in of_boards.items() for title, *rest in table.rows
    ]
    return Table("", ["instructions", *of_boards[DEFAULT_BOARD].headings[1:]], rows)


def network_path(board: str) -> Path:
    return SOURCE_ROOT / f"bench/network/results-{board}.json"


def recorded(name: str) -> dict[str, Any]:
    """Other systems' figures, from a file beside this one."""
    peers = tomllib.loads((SOURCE_ROOT / "bench" / name).read_text(encoding="utf-8"))
    del peers["version"]
    return peers


def medians(results: Results) -> Medians:
    peers = recorded("peers.toml")
    ours = {
        name: row.median for name, row in results.rows.items() if any(name in each for each in peers.values())
    }
    return {"Patina": ours, **peers, LINUX: {name: row.median for name, row in results.linux.items()}}


def beside_peers(systems: Medians) -> Table:
    rows = [[row, *(number(figures.get(row)) for figures in systems.values())] for row in systems["Patina"]]
    return Table("", ["row", *(name.replace("*", r"\*") for name in systems)], rows)


def headlines(systems: Medians) -> Table:
    rows = [
        [title, *(number(systems[name].get(row)) for name in HEADLINE_SYSTEMS)]
        for row, title in HEADLINES.items()
        if any(row in systems[name] for name in HEADLINE_SYSTEMS)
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
    note = "Patina's medians are in brackets."
    figure.legend(loc="outside lower center", ncols=3, frameon=False, title=note, title_fontsize=9)
    return figure


def markdown(table: Table, align: str = "--:") -> str:
    rows = [
        [f"`{first}`" if first in (*ROWS, *CROWD_SERIES) else first, *others] for first, *others in table.rows
    ]
    rule = ["---", *[align] * (len(table.headings) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (table.headings, rule, *rows))


def plain_misses(results: Results) -> dict[str, str]:
    return dict(misses(Results(version=1, unit=results.unit, source=results.source, rows=results.rows)))


def verdict(boards: dict[str, Results]) -> str:
    """Names the plain rows' misses. The tables mark the others."""
    lines = []
    for board, results in boards.items():
        plain = plain_misses(results)
        others = len(dict(misses(results))) - len(plain)
        names = ", ".join(f"`{name.replace(' ', '` in ', 1)}" + "`" * (" " not in name) for name in plain)
        first = f" The plain rows miss the bars of {names}." if plain else " The plain rows meet every bar."
        second = (
            f"The other tables miss {others}, each marked MISSED."
            if others
            else "The other tables miss none."
        )
        lines.append(f"- `{board}`:{first} {second}")
    rows = next(iter(boards.values())).rows
    most, restarts = rows["invocation"].samples, rows["restart"].samples
    return "\n".join([f"Each plain row has {most:,} samples, and `restart` {restarts:,}.", "", *lines])


def feature_headlines(results: Results) -> Table:
    rows = [
        [
            title,
            *(
                number(results.of(variant)[row].median) if row in rows_of(variant) else ""
                for variant in ("plain", *FEATURES)
            ),
        ]
        for row, title in HEADLINES.items()
    ]
    return Table("", ["", "plain", *(f"with {feature.title}" for feature in FEATURES.values())], rows)


def features() -> Table:
    rows = [[f"`{name}`", feature.meaning, str(feature.allowance)] for name, feature in FEATURES.items()]
    return Table("", ["variant", "what differs", "may add"], rows)


def on_cortex_m(boards: dict[str, Results]) -> Table:
    def figures(row: Statistics | None) -> list[str]:
        if row is None:
            return [""] * 3
        return [number(row.median), number(row.max), f"{row.kernel_entries}, {row.address_space_switches}"]

    rows = [
        [name, number(row.bar), *(cell for each in boards.values() for cell in figures(each.rows.get(name)))]
        for name, row in boards[CORTEX_M_BOARDS[0]].rows.items()
    ]
    headings = [h for board in boards for h in (f"`{board}`: median", "max", "entries, switches")]
    return Table("", ["row", "bar", *headings], rows)


def beside_cortex_m_peers(boards: dict[str, Results], titles: Mapping[str, str]) -> Table:
    systems = {
        f"`{board}`": {n: row.median for n, row in each.rows.items()} for board, each in boards.items()
    }
    systems |= recorded("peers-cortex-m.toml")
    rows = [
        [title, *(number(figures.get(row)) for figures in systems.values())] for row, title in titles.items()
    ]
    return Table("", ["", *systems], rows)


def through_freertos(results: Results) -> Table:
    (peer,) = recorded("peers-cortex-m.toml").values()
    rows = [
        [f"`{row}`", number(results.rows[row].median), number(peer[theirs])]
        for row, theirs in FREERTOS_ROWS.items()
    ]
    return Table("", ["row", "through the layer", "FreeRTOS-MPU"], rows)


def in_cycles(results: Results, cpu: str) -> Table:
    peers = {
        name: each
        for name, each in recorded("peers-cycles.toml")[cpu].items()
        if each.keys() & HEADLINES.keys()
    }
    rows = [
        [
            HEADLINES[name],
            *map(number, (results.rows[name].median, results.rows[name].modelled_cycles)),
            *(figures.get(name, "") for figures in peers.values()),
        ]
        for name in HEADLINES
        if name in (*CYCLE_BARS[cpu], "interrupt_process")
    ]
    return Table(
        "",
        ["", "Patina, instructions", "Patina, modelled cycles", *(f"{name} cycles" for name in peers)],
        rows,
    )


def of_handlers(boards: dict[str, Results]) -> Table:
    names = [name for name in ROWS if name.startswith("handler_")]

    def cell(row: Statistics) -> str:
        return f"{row.modelled_cycles:,} cycles, {row.median:,} instructions"

    rows = [
        [f"Patina on `{board}`, modelled", *(cell(each.rows[name]) for name in names)]
        for board, each in boards.items()
    ]
    for peer, figures in recorded("peers-cycles.toml")["cortex-m4"].items():
        if figures.keys() & names:
            rows.append([peer, *(f"{figures[name]} cycles" if name in figures else "" for name in names)])
    return Table("", ["", *(f"`{name}`" for name in names)], rows)


def all_cycles(boards: dict[str, Results]) -> Table:
    def cell(row: Statistics | None) -> str:
        if not (row and row.modelled_cycles):
            return ""
        bar = (
            f", bar {row.cycle_bar:,} {'met' if row.modelled_cycles <= row.cycle_bar else 'MISSED'}"
            if row.cycle_bar
            else ""
        )
        return f"{row.modelled_cycles:,} ({row.modelled_cycles / row.median:.1f}){bar}"

    rows = [[name, *(cell(each.rows.get(name)) for each in boards.values())] for name in ROWS]
    return Table("", ["row", *(f"`{board}`" for board in boards)], rows)


def sections() -> dict[str, str]:
    """Of the committed results."""
    results = read_results(committed_path(DEFAULT_BOARD))
    cortex_m = {board: read_results(committed_path(board)) for board in CORTEX_M_BOARDS}
    roomy, compact = cortex_m.values()
    spans = Table("", ["row", "a sample is"], [[row.name, row.span] for row in ROWS.values()])
    return {
        "overheads": markdown(tables.overheads(results)),
        "verdict": verdict({DEFAULT_BOARD: results}),
        "cortex_m": markdown(on_cortex_m(cortex_m)),
        "cortex_m_verdict": verdict(cortex_m),
        "cortex_m_headlines": markdown(beside_cortex_m_peers(cortex_m, CORTEX_M_HEADLINES)),
        "cortex_m_peers": markdown(
            beside_cortex_m_peers(cortex_m, {row: row for row in FREERTOS_ROWS.values() if row in ROWS})
        ),
        "handlers": markdown(of_handlers({DEFAULT_BOARD: results, **cortex_m})),
        "freertos": markdown(through_freertos(roomy)),
        "cortex_a_cycles": markdown(in_cycles(results, "cortex-a9")),
        "cortex_m_cycles": markdown(in_cycles(roomy, "cortex-m4")),
        "all_cycles": markdown(all_cycles({DEFAULT_BOARD: results, **cortex_m})),
        "headlines": markdown(headlines(medians(results))),
        "peers": markdown(beside_peers(medians(results))),
        "load": markdown(tables.under_load(results)),
        "crowd": markdown(tables.in_a_crowd(results)),
        "wake_ups": markdown(tables.wake_ups_in_crowds(results)),
        "variants": markdown(features(), "---"),
        "features": markdown(tables.with_features(results)),
        "feature_headlines": markdown(feature_headlines(results)),
        "cortex_m_features": markdown(tables.with_features(roomy)),
        "compact_features": markdown(tables.with_features(compact)),
        "cortex_m_load": markdown(tables.under_load(roomy)),
        "cortex_m_crowd": markdown(tables.in_a_crowd(roomy)),
        "cortex_m_wake_ups": markdown(tables.wake_ups_in_crowds(roomy)),
        "network": markdown(network()),
        "rows": markdown(spans, "---"),
    }


def renewed(page: str, fresh: dict[str, str]) -> str:
    return _GENERATED.sub(
        lambda found: f"{found[1]}{fresh[found[2]]}\n{found[3]}" if found[2] in fresh else found[0], page
    )


def main(report: Path) -> None:
    """The Zynq's report is in `report`, and each other board's in a folder of its name there."""
    paths = {DEFAULT_BOARD: report / "results.json"} | {
        b: report / b / "results.json" for b in CORTEX_M_BOARDS
    }
    for name, path in paths.items():
        board, measured = load_board(name), read_results(path)
        for variant in ("plain", *FEATURES) if board.compact else VARIANTS:
            if list(measured.of(variant)) != [row for row in rows_on(board) if row in rows_of(variant)]:
                sys.exit(f"{path} must hold every row of board {name} in variant {variant}")
    results = read_results(paths[DEFAULT_BOARD])
    if not results.linux:
        sys.exit(f"{report} must be measured with --linux")
    for name, path in paths.items():
        shutil.copyfile(path, committed_path(name))
    for name in NETWORK_BOARDS:
        shutil.copyfile(report / f"network-{name}" / "results.json", network_path(name))
    fresh = sections() | {make.__name__: markdown(make()) for make in (sizes, footprint, packages)}
    for page in (SOURCE_ROOT / name for name in PAGES):
        page.write_text(renewed(page.read_text(encoding="utf-8"), fresh), encoding="utf-8")
    folder = SOURCE_ROOT / "docs/plots"
    folder.mkdir(exist_ok=True)
    shutil.copyfile(report / "figure4.svg", folder / "figure4.svg")
    shutil.copyfile(plots.save(draw_peers(medians(results)), report / "peers"), folder / "peers.svg")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
