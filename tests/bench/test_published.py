"""The figures that readers see are those that the tests guard."""

import runpy

from patina_rtos.bench.results import missed_bars, read_results
from patina_rtos.paths import SOURCE_ROOT

COMMITTED = SOURCE_ROOT / "bench/results.json"


def test_the_committed_results_meet_every_bar():
    assert list(missed_bars(read_results(COMMITTED))) == []


def test_the_pages_show_the_committed_results():
    publish = runpy.run_path(str(SOURCE_ROOT / "bench/publish.py"))
    sections = publish["sections"](read_results(COMMITTED))
    pages = "".join((SOURCE_ROOT / name).read_text(encoding="utf-8") for name in publish["PAGES"])
    assert [name for name, text in sections.items() if text not in pages] == [], "run `make performance`"
