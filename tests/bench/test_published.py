"""The figures that readers see are those that the tests guard."""

import runpy

import pytest

from patina_rtos.bench.results import committed_path, load_ran, misses, read_results
from patina_rtos.paths import SOURCE_ROOT

ON_BOTH_CPUS = {
    "channel_event_h2l",
    "channel_h2l",
    "channel_l2h",
    "invocation cycles",
    "mutex_contended",
    "release",
    "timer",
}
ON_CORTEX_M = ON_BOTH_CPUS | {
    "invocation",
    "mutex_contended cycles",
    "semaphore_contended",
    "switch_process",
    "switch_thread",
    "switch_thread cycles",
}
#: The pages mark these as missed. No other bar may join them.
NOT_YET_MET = {
    "qemu-zynq": ON_BOTH_CPUS,
    "qemu-mps2": ON_CORTEX_M,
    "qemu-mps2-64k": ON_CORTEX_M | {"channel_event_l2h", "interrupt", "interrupt cycles", "priority_change"},
}


@pytest.mark.parametrize("board", ["qemu-zynq", "qemu-mps2", "qemu-mps2-64k"])
def test_the_committed_plain_rows_meet_their_bars_and_the_load_ran(board):
    results = read_results(committed_path(board))
    plain = results.model_copy(update={"load": {}, "crowd": {}, "variants": {}, "crowd_wake_ups": {}})
    assert dict(misses(plain)).keys() <= NOT_YET_MET[board]
    assert all(row.work_beside and load_ran(row) for row in results.load.values())


def test_the_pages_show_the_committed_results():
    publish = runpy.run_path(str(SOURCE_ROOT / "bench/publish.py"))
    sections = publish["sections"]()
    pages = "".join((SOURCE_ROOT / name).read_text(encoding="utf-8") for name in publish["PAGES"])
    assert [name for name, text in sections.items() if text not in pages] == [], "run `make performance`"
