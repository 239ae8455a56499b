"""The figures that readers see are those that the tests guard."""

import runpy

import pytest

from patina_rtos.bench.results import committed_path, missed_bars, read_results
from patina_rtos.paths import SOURCE_ROOT


@pytest.mark.parametrize("board", ["qemu-zynq", "qemu-mps2", "qemu-mps2-64k"])
def test_the_committed_results_meet_every_bar(board):
    assert list(missed_bars(read_results(committed_path(board)))) == []


def test_the_pages_show_the_committed_results():
    publish = runpy.run_path(str(SOURCE_ROOT / "bench/publish.py"))
    sections = publish["sections"]()
    pages = "".join((SOURCE_ROOT / name).read_text(encoding="utf-8") for name in publish["PAGES"])
    assert [name for name, text in sections.items() if text not in pages] == [], "run `make performance`"
