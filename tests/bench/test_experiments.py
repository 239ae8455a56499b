import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def figures(lines):
    return [float(n.replace(",", "")) for line in lines for n in re.findall(r"\| ([\d,.]+) (?=\|)", line)]


@pytest.mark.thorough
def test_the_published_cost_of_isolating_a_wearables_application_holds(tmp_path):
    measured = figures(runpy.run_path(ROOT / "bench/experiments/run.py")["wearable_table"](tmp_path))
    page = (ROOT / "docs/experiments.md").read_text().partition("<!-- wearable -->")[2]
    assert len(measured) == 15 and measured == pytest.approx(figures(page.splitlines()), rel=0.03)
