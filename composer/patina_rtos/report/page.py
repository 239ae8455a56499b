"""report.html: one file, with no script and nothing to fetch."""

import jinja2

from patina_rtos.managers import RESERVED_NAMES
from patina_rtos.report.contents import Report
from patina_rtos.report.drawing import draw
from patina_rtos.report.harm import Harm
from patina_rtos.report.quantities import duration, size


def _by_party(harms: list[Harm], party: str) -> list[tuple[list[str], str]]:
    """Parties that harm, or are harmed, in just the same ways share a line."""
    ways: dict[str, list[str]] = {}
    for harm in harms:
        ways.setdefault(getattr(harm, party), []).append(harm.how)
    lines: dict[str, list[str]] = {}
    for name, hows in ways.items():
        lines.setdefault("; ".join(hows), []).append(name)
    return [(names, hows) for hows, names in lines.items()]


def render(report: Report) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("patina_rtos.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"size": size, "duration": duration, "by_party": _by_party}
    return environment.get_template("report.html").render(
        report=report,
        applications=[part.name for part in report.memory.parts if part.name not in RESERVED_NAMES],
        drawing=draw(report.authority) if report.memory.complete else None,
    )
