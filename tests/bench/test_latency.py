"""The bars, and the guard against growth. Samples barely differ, so a few of them give the median."""

from patina_rtos.bench import suite, trace
from patina_rtos.bench.results import Results, grown, missed_bars, read_results, summarise
from patina_rtos.bench.rows import RELEASES, ROWS
from patina_rtos.build import build_system
from patina_rtos.paths import SOURCE_ROOT


def measure(folder, rows, samples, variant):
    system = suite.suite_system(rows, samples, variant)
    series = suite.collect(system, build_system(system, folder), folder / "console.log", timeout=300).series
    assert list(series) == list(rows)
    return summarise(series)


def results(**runs):
    return Results(version=1, unit="instructions", source="test", **runs)


def test_no_row_has_grown(tmp_path):
    committed = read_results(SOURCE_ROOT / "bench/results.json")
    now = results(rows=measure(tmp_path, ROWS, 24, "plain"))
    assert committed.rows.keys() == ROWS.keys()
    slower = {name: (committed.rows[name].median, now.rows[name].median) for name in grown(committed, now)}
    assert not slower, "`patina bench --profile ROW` shows where; `make performance` accepts the change"


def test_every_row_meets_its_bar_alone_and_in_a_crowd(tmp_path):
    alone = measure(tmp_path / "plain", ROWS, 24, "plain")
    for name, row in alone.items():
        row.bar = ROWS[name].bar
    crowd = measure(tmp_path / "crowd", ROWS, 8, "crowd")
    assert list(missed_bars(results(rows=alone, crowd=crowd))) == []


def test_releases_meet_their_bar_under_load(tmp_path):
    load = measure(tmp_path, RELEASES, 1000, "load")
    during_the_rows = (tmp_path / "console.log").read_text().partition("end clock_check")[2]
    assert "[hog] 0000" in during_the_rows
    assert during_the_rows.count("fault in crasher") > 3
    assert all(row.max > row.min + 50 for row in load.values()), "the load never got in the way"
    assert list(missed_bars(results(rows={}, load=load))) == []


def test_the_trace_and_the_clock_agree(tmp_path):
    traces = trace.trace_rows(list(ROWS), tmp_path)
    for name, traced in traces.items():
        # A release's trace ends where the clock is called, and its sample where the clock is read.
        slack = range(1, 50) if name in RELEASES else range(1)
        assert traced.measured - len(traced.steps) in slack, name
    crossings = {name: (found.kernel_entries, found.address_space_switches) for name, found in traces.items()}
    assert crossings["invocation"] == (2, 2)
    assert crossings["mutex_uncontended"] == crossings["semaphore_uncontended"] == (0, 0)
