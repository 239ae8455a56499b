"""Turns samples into the terminal's tables and the output folder's files."""

import csv
from collections.abc import Mapping
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Column
from rich.table import Table as RichTable

from patina_rtos.bench import page
from patina_rtos.bench.results import Results, Samples, missed_bars
from patina_rtos.bench.tables import Table, all_tables

CSV_VERSION = 1
_FILES = ("results.json", "samples.csv", "index.html", "figure4.svg", "figure4.png", "cdf-*.svg", "cdf-*.png")
_UNLIMITED = 1000  # columns: a table that is wider than the terminal must not lose digits


def show(results: Results, old: Results | None) -> None:
    for table in all_tables(results, old):
        _show_table(table)
    for miss in missed_bars(results):
        print(f"Missed: {miss}")


def _show_table(table: Table) -> None:
    first, *others = table.headings
    columns = (Column(heading, justify="right") for heading in others)
    laid_out = RichTable(
        first, *columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1)
    )
    for row in table.rows:
        laid_out.add_row(*row)
    print(table.title)
    Console(width=_UNLIMITED, markup=False, emoji=False, highlight=False).print(laid_out)
    print(f"{table.note}\n" if table.note else "")


def write(
    out: Path, results: Results, runs: Mapping[str, Samples], old: Results | None, *, of_suite: bool
) -> Path:
    """Replaces an earlier report whole, so that none of its plots passes for a new one. Returns the page."""
    from patina_rtos.bench import plots

    for pattern in _FILES:
        for stale in out.glob(pattern):
            stale.unlink()
    results.write(out / "results.json")
    with (out / "samples.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(("version", "run", "row", results.unit))
        for run, samples in runs.items():
            writer.writerows((CSV_VERSION, run, row, value) for row in samples for value in samples[row])
    drawn = [plots.save(figure, out / stem) for stem, figure in plots.figures(results, runs)]
    html = page.render(results, all_tables(results, old), drawn, of_suite=of_suite)
    (out / "index.html").write_text(html, encoding="utf-8", errors="replace")
    return out / "index.html"
