"""The report as one HTML page that needs no other file."""

from base64 import b64encode
from collections.abc import Iterable
from html import escape
from pathlib import Path

from patina_rtos.bench.results import Results, missed_bars
from patina_rtos.bench.rows import ROWS
from patina_rtos.bench.tables import Table

_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Patina latencies</title>
<style>
body { font: 15px/1.5 system-ui, sans-serif;
       color: #222; max-width: 72rem; margin: 2rem auto; padding: 0 1rem }
section { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .15rem .8rem; text-align: right; border-bottom: 1px solid #ddd; white-space: nowrap }
th:first-child, td:first-child { text-align: left }
.alert { color: #b00020; font-weight: 600 }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(20rem, 1fr)); gap: 1.5rem }
figure { margin: 0 }
figure.wide { grid-column: 1 / -1 }
figcaption { font-size: 13px; color: #555 }
img { width: 100% }
</style>
<h1>Patina latencies</h1>"""

_NOT_CYCLES = (
    "Instructions are not cycles: the emulator has no caches, no pipeline and no cost for a TLB miss."
)


def _cell(text: str) -> str:
    alert = ' class="alert"' if text.endswith(("MISSED", "SLOWER")) else ""
    return f"<td{alert}>{escape(text)}</td>"


def _table(table: Table) -> str:
    head = "".join(f"<th>{escape(heading)}</th>" for heading in table.headings)
    body = "".join(f"<tr>{''.join(map(_cell, row))}</tr>\n" for row in table.rows)
    return (
        f"<section><h2>{escape(table.title)}</h2>\n<table><tr>{head}</tr>\n{body}</table>\n"
        f"<p>{escape(table.note)}</p></section>"
    )


def _plot(svg: Path, *, of_suite: bool) -> str:
    name = svg.stem.removeprefix("cdf-")
    caption = f"{name}: {ROWS[name].span.replace('`', '')}" if of_suite and name in ROWS else ""
    wide = ' class="wide"' if name == svg.stem else ""
    source = f"data:image/svg+xml;base64,{b64encode(svg.read_bytes()).decode()}"
    image = f'<img alt="Cumulative distribution: {escape(name)}" src="{source}">'
    return f"<figure{wide}>{image}<figcaption>{escape(caption)}</figcaption></figure>"


def render(results: Results, tables: Iterable[Table], plots: Iterable[Path], *, of_suite: bool) -> str:
    alerts = filter(None, [results.incomplete, *missed_bars(results)])
    lines = [
        _HEAD,
        f"<p>Source: {escape(results.source)}. {_NOT_CYCLES if results.unit == 'instructions' else ''}</p>",
        *(f'<p class="alert">{escape(alert)}</p>' for alert in alerts),
        *map(_table, tables),
        "<h2>Distributions</h2>",
        "<p>L and H are a less and a more urgent thread.</p>" if of_suite else "",
        '<div class="plots">',
        *(_plot(svg, of_suite=of_suite) for svg in plots),
        "</div>\n</html>\n",
    ]
    return "\n".join(lines)
