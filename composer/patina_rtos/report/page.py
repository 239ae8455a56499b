"""report.html: one file, with no script and nothing to fetch."""

import jinja2

from patina_rtos.report.contents import Report
from patina_rtos.report.drawing import draw
from patina_rtos.report.quantities import duration, size


def render(report: Report) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("patina_rtos.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"size": size, "duration": duration}
    return environment.get_template("report.html").render(report=report, drawing=draw(report.authority))
