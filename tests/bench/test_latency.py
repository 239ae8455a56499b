"""The bars, and the guard against growth. Samples barely differ, so a few of them give the median."""

import pytest

from patina_rtos.bench import suite, trace
from patina_rtos.bench.results import Results, committed_path, grown, missed_bars, read_results, summarise
from patina_rtos.bench.rows import BARS, RELEASES
from patina_rtos.bench.scripts import rows_on
from patina_rtos.board import DEFAULT_BOARD, load_board
from patina_rtos.build import build_system

BOARDS = [DEFAULT_BOARD, "qemu-mps2", "qemu-mps2-64k"]


def measure(work, rows, samples, variant, board=DEFAULT_BOARD):
    series = {}
    for stem, system in suite.suite_systems(rows, samples, variant, board).items():
        image = build_system(system, work / f"{stem}-{variant}")
        series |= suite.collect(system, image, work / "console.log", timeout=300).series
    assert series.keys() == set(rows)
    return summarise(series, BARS[load_board(board).cpu] if variant == "plain" else None)


def results(**runs):
    return Results(version=1, unit="instructions", source="test", **runs)


@pytest.fixture(scope="session")
def work(tmp_path_factory):
    """A folder for each board, so that its tests share most of a build."""
    return {board: tmp_path_factory.mktemp(board) for board in BOARDS}


@pytest.mark.parametrize("board", BOARDS)
def test_no_row_has_grown_or_misses_its_bar(work, board):
    rows, committed = rows_on(load_board(board)), read_results(committed_path(board))
    now = results(rows=measure(work[board], rows, 24, "plain", board))
    assert list(committed.rows) == rows
    assert {name for name, row in now.rows.items() if row.bar} == BARS[load_board(board).cpu].keys()
    assert list(missed_bars(now)) == []
    slower = {name: (committed.rows[name].median, now.rows[name].median) for name in grown(committed, now)}
    assert not slower, "`patina bench --profile ROW` shows where; `make performance` accepts the change"


def test_every_row_meets_its_bar_in_a_crowd(work):
    rows = rows_on(load_board())
    alone = measure(work[DEFAULT_BOARD], rows, 24, "plain")
    crowd = measure(work[DEFAULT_BOARD], rows, 8, "crowd")
    assert list(missed_bars(results(rows=alone, crowd=crowd))) == []


def test_releases_meet_their_bar_under_load(tmp_path):
    load = measure(tmp_path, RELEASES, 1000, "load")
    during_the_rows = (tmp_path / "console.log").read_text().partition("end clock_check")[2]
    assert "[hog] 0000" in during_the_rows
    assert during_the_rows.count("fault in crasher") > 3
    assert all(row.max > row.min + 50 for row in load.values()), "the load never got in the way"
    assert list(missed_bars(results(rows={}, load=load))) == []


@pytest.mark.parametrize("board", BOARDS)
def test_the_trace_and_the_clock_agree(work, board):
    traces = trace.trace_rows(rows_on(load_board(board)), work[board], "plain", board)
    for name, traced in traces.items():
        slack = range(1)
        if name in RELEASES:  # Its trace ends where the clock is called, and its sample where that is read.
            slack = range(1, 70)
        elif name == "restart" and board != DEFAULT_BOARD:  # What misses in the MPU is traced twice.
            slack = range(-20, 1)
        assert traced.measured - len(traced.steps) in slack, name
    crossings = {name: (found.kernel_entries, found.address_space_switches) for name, found in traces.items()}
    assert crossings["invocation"] == crossings["interrupt"] == (2, 2)
    assert crossings["mutex_uncontended"] == crossings["semaphore_uncontended"] == (0, 0)
