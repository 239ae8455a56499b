"""The bars, and the guard against growth. Samples barely differ, so a few of them give the median."""

import pytest

from patina_rtos.bench import suite, trace
from patina_rtos.bench.results import Results, committed_path, grown, load_ran, misses, read_results
from patina_rtos.bench.rows import BARS, CYCLE_BARS, GROWTH_BAR, RELEASES, ROWS
from patina_rtos.bench.scripts import rows_on
from patina_rtos.bench.variants import CROWD_SERIES, FEATURES, rows_of
from patina_rtos.board import DEFAULT_BOARD, load_board

BOARDS = [DEFAULT_BOARD, "qemu-mps2", "qemu-mps2-64k"]


def measure(work, rows, samples, variant, board=DEFAULT_BOARD):
    """A variant's rows come beside the committed plain ones, which another test holds true."""
    found = suite.measure(rows, samples, variant, board, work, timeout=300).statistics()
    assert found.keys() - set(CROWD_SERIES) == set(rows) & set(rows_of(variant))
    plain = found if variant == "plain" else read_results(committed_path(board)).rows
    results = Results(version=1, unit="instructions", source="test", rows=plain)
    if variant != "plain":
        results.add(variant, found)
    return results


def check_against_committed(now, board=DEFAULT_BOARD, variant=None):
    """No bar that is published as met is missed, and no median of `variant` has grown."""
    committed = read_results(committed_path(board))
    published = dict(misses(committed))
    assert [sentence for bar, sentence in misses(now) if bar not in published] == []
    if variant:
        before, after = committed.of(variant), now.of(variant)
        slower = {name: (before[name].median, after[name].median) for name in grown(committed, now, variant)}
        assert not slower, "`patina bench --profile ROW` shows where; `make performance` accepts the change"


@pytest.fixture(scope="session")
def work(tmp_path_factory):
    """A folder for each board, so that its tests share most of a build."""
    return {board: tmp_path_factory.mktemp(board) for board in BOARDS}


@pytest.mark.parametrize("board", BOARDS)
def test_no_row_has_grown_or_misses_its_bar(work, board):
    rows = rows_on(load_board(board))
    now = measure(work[board], rows, 24, "plain", board)
    assert list(read_results(committed_path(board)).rows) == rows
    left_out = {name for name in ROWS if name.startswith("freertos_") and load_board(board).compact}
    assert {name for name, row in now.rows.items() if row.bar} == BARS[
        load_board(board).cpu
    ].keys() - left_out
    check_against_committed(now, board, "plain")


@pytest.mark.parametrize(
    ("board", "variant"),
    [*((DEFAULT_BOARD, feature) for feature in FEATURES), ("qemu-mps2", "fpu"), ("qemu-mps2-64k", "budget")],
)
def test_no_variant_has_grown_or_misses_its_allowance(work, board, variant):
    rows = rows_on(load_board()) if board == DEFAULT_BOARD else ["mutex_contended", "event_l2h", "timer"]
    check_against_committed(measure(work[board], rows, 24, variant, board), board, variant)


@pytest.mark.parametrize("variant", ["crowd_3", "crowd"])
def test_a_crowd_wakes_and_misses_no_bar(work, variant):
    now = measure(work[DEFAULT_BOARD], rows_on(load_board()), 24, variant)
    assert all(now.of(variant)[row].work_beside >= 24 for row in RELEASES)
    assert [row.samples for row in now.crowd_wake_ups[variant].values()] == [24, 24]
    check_against_committed(now)


def test_the_load_runs_in_every_row(work):
    now = measure(work[DEFAULT_BOARD], rows_on(load_board()), 40, "load")
    assert [name for name, row in now.load.items() if not (row.work_beside and load_ran(row))] == []


def test_wake_ups_meet_masked_stretches_and_their_bar_under_load(work):
    now = measure(work[DEFAULT_BOARD], [*RELEASES, "interrupt"], 500, "load")
    during_the_rows = (work[DEFAULT_BOARD] / "console-load.log").read_text().partition("end clock_check")[2]
    assert "[hog] 0000" in during_the_rows
    assert during_the_rows.count("fault in crasher") > 3
    assert all(row.max > row.min + 50 for row in now.load.values()), "the load never got in the way"
    assert abs(now.load["interrupt"].min - now.rows["interrupt"].median) < 20, "the two methods disagree"
    check_against_committed(now)


@pytest.mark.parametrize("board", [*BOARDS[:-1], pytest.param(BOARDS[-1], marks=pytest.mark.thorough)])
def test_the_trace_and_the_clock_agree(work, board):
    traces = trace.trace_rows(rows_on(load_board(board)), work[board] / "work", "plain", board)
    for name, traced in traces.items():
        slack = range(1)
        if name in RELEASES:  # Its trace ends where the clock is called, and its sample where that is read.
            slack = range(1, 70)
        elif name == "interrupt_process":  # Its sample is the difference from a thread that polls.
            slack = range(-15, 15)
        elif name == "handler_store":  # Its sample runs from one reading of a timer to the next.
            slack = range(3)
        elif name == "restart" and board != DEFAULT_BOARD:  # What misses in the MPU is traced twice.
            slack = range(-20, 1)
        assert traced.measured - len(traced.steps) in slack, name
    crossings = {name: (found.kernel_entries, found.address_space_switches) for name, found in traces.items()}
    assert crossings["invocation"] == (2, 2)
    assert crossings["interrupt"] == (1, 0 if board == DEFAULT_BOARD else 1)  # An MPU holds the stack too.
    assert crossings["interrupt_process"] == (1, 1)
    committed = read_results(committed_path(board)).rows
    for name in CYCLE_BARS[load_board(board).cpu]:
        assert traces[name].price.total() <= GROWTH_BAR * committed[name].modelled_cycles, name
    assert crossings["mutex_uncontended"] == crossings["semaphore_uncontended"] == (0, 0)
