"""Logs as terminals save them, and the arithmetic on their samples."""

from pathlib import Path

import pytest

from patina_rtos.bench.log import parse, read_log
from patina_rtos.bench.results import Results, Statistics, grown, missed_bars, read_results
from patina_rtos.diagnostics import CompositionError

LOG = """\
[runner] measure/1 suite 2 plain .
[runner] measure/1 series timer 3 cycles 0
[runner] measure/1 samples timer 900 910
[hog] noise
[runner] measure/1 samples timer 4000
[runner] measure/1 end timer 5810 .
[runner] measure/1 series invocation 2 cycles 20
[runner] measure/1 samples invocation 520 530
[runner] measure/1 end invocation 1050 .
"""
SERIES = {"timer": [900, 910, 4000], "invocation": [500, 510]}
CHATTER = b"\xff\x00\xfeU-Boot 2023.01\r\nHit any key:  2 \x08\x08\x08 0\r\nStarting kernel ...\r\n\r\n"


def parsed(text):
    return parse(text.splitlines(), Path("capture.txt"))


@pytest.mark.parametrize(
    "saved",
    [
        LOG.encode(),
        LOG.encode("utf-8-sig"),
        LOG.replace("\n", "\r").encode(),
        LOG.replace("\n", "\r\r\n").encode(),
        CHATTER + LOG.replace("\n", "\r\n").encode(),
        LOG.replace("[runner]", "[2025-03-01 12:00:01.250] [runner]").encode(),
        LOG.replace("[runner]", "\x1b[32m[runner]").replace("\n", "\x1b[0m \n").encode(),
    ],
)
def test_a_capture_gives_the_same_samples_however_it_was_saved(tmp_path, saved):
    (tmp_path / "capture.txt").write_bytes(saved)
    found = read_log(tmp_path / "capture.txt")
    assert (found.unit, found.series, found.incomplete) == ("cycles", SERIES, None)


def test_a_log_cut_off_at_any_byte_says_so_and_gives_no_wrong_sample():
    for length in range(LOG.index("\n"), len(LOG) - 1):
        try:
            found = parsed(LOG[:length])
        except CompositionError as error:
            assert "cut off" in str(error)
        else:
            assert "cut off" in found.incomplete
            assert found.series == {"timer": SERIES["timer"]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LOG.replace("910", "91"), "capture.txt:6: the samples of series 'timer' do not add up"),
        (LOG.replace("[runner] measure/1 samples timer 4000\n", ""), "has 2 of its 3 samples"),
        (LOG.replace("910", "9~0"), "capture.txt:3: this record is damaged"),
        (LOG.split("\n", 2)[2], "the start of series 'timer' is missing"),
        (LOG + LOG, "capture.txt:10: a second run begins here"),
        (LOG.replace("measure/1", "measure/2"), "has version 2"),
        ("U-Boot\n", "no output of patina_measure_print()"),
    ],
)
def test_a_damaged_log_is_refused(text, message):
    with pytest.raises(CompositionError) as refusal:
        parsed(text)
    assert message in str(refusal.value)


def test_a_clock_that_is_one_instruction_off_is_refused():
    def log(second_loop):
        first, second = (63 + 5) * 32 + 4, (63 + second_loop) * 32 - 8
        return (
            "measure/1 emulated 32\nmeasure/1 suite 2 plain .\nmeasure/1 series clock_check 2 ns 2010\n"
            f"measure/1 samples clock_check {first} {second}\nmeasure/1 end clock_check {first + second} .\n"
            "measure/1 series a 1 ns 2020\nmeasure/1 samples a 2330\nmeasure/1 end a 2330 ."
        )

    assert parsed(log(7)).series == {"a": [10]}
    with pytest.raises(CompositionError, match="a loop of 7 instructions took 8"):
        parsed(log(8))


def test_only_the_suite_may_take_a_row_in_batches():
    batched = LOG.replace("invocation", "timer")
    assert parsed(batched).series == {"timer": [900, 910, 4000, 500, 510]}
    assert "after 1 of 2 series" in parsed(batched[: batched.rindex("[runner] measure/1 series")]).incomplete
    with pytest.raises(CompositionError, match="a second series is named 'timer'"):
        parsed(batched.partition("\n")[2])


def test_statistics_keep_an_outlier():
    row = Statistics.of([1000, *range(1, 100)])
    assert (row.min, row.median, row.p95, row.p99, row.max, row.mean) == (1, 50, 95, 99, 1000, 59.5)
    assert Statistics.of([2, 4, 4, 4, 5, 5, 7, 9]).stddev == 2


def timer_results(alone, crowd=(100,), load=(100,)):
    rows, crowd, load = ({"timer": Statistics.of(samples)} for samples in (alone, crowd, load))
    rows["timer"].bar = 100
    return Results(version=1, unit="instructions", source="test", rows=rows, crowd=crowd, load=load)


def test_each_bar_holds_to_the_instruction():
    assert not list(missed_bars(timer_results([100, 100, 120], [150], [1200])))
    for over in ([[101]], [[100, 100, 121]], [[100], [151]], [[100], [100], [1201]]):
        assert len(list(missed_bars(timer_results(*over)))) == 1
    assert grown(timer_results([100]), timer_results([103])) == []
    assert grown(timer_results([100]), timer_results([104])) == ["timer"]


def varied(variant, rows, **plain):
    rows = {name: Statistics.of([value]) for name, value in rows.items()}
    plain = {name: Statistics.of([value]) for name, value in plain.items()}
    results = Results(version=1, unit="instructions", source="test", rows=plain)
    results.add(variant, rows)
    return list(missed_bars(Results.model_validate_json(results.model_dump_json())))


@pytest.mark.parametrize(
    ("variant", "row", "most"),
    [
        ("budget", "timer", 170),
        ("slice", "event_equal", 150),
        ("edf", "mutex_contended", 320),
        ("fpu", "channel_event_h2l", 180),
        ("deadline", "channel_h2l", 200),
        ("crowd_3", "release", 150),
        ("crowd_100", "crowd_sleepers", 1200),
        ("crowd", "crowd_timers", 1200),
    ],
)
def test_each_variant_has_its_bar_to_the_instruction(variant, row, most):
    assert varied(variant, {row: most}, **{row: 100}) == []
    assert len(varied(variant, {row: most + 1}, **{row: 100})) == 1


@pytest.mark.parametrize(("beside", "ran"), [("7 0", True), ("0 0", False), ("7 1", False)])
def test_a_load_that_did_nothing_or_idled_is_reported(beside, ran):
    log = LOG.replace("plain .", f"load .\nmeasure/1 beside invocation {beside} .")
    results = Results(version=1, unit="cycles", source="test", rows={})
    results.add("load", {"invocation": parsed(log).statistics()["invocation"]})
    assert list(missed_bars(results)) == ["invocation: the load did not run throughout"] * (not ran)


def test_results_without_variants_are_still_read(tmp_path):
    row = '{"samples": 1, "mean": 5, "stddev": 0, "min": 5, "median": 5, "p95": 5, "p99": 5, "max": 5}'
    rows = f'{{"timer": {row}}}'
    old = f'{{"version": 1, "unit": "ns", "source": "", "rows": {rows}, "load": {rows}, "crowd": {rows}}}'
    (tmp_path / "old.json").write_text(old)
    results = read_results(tmp_path / "old.json")
    assert results.of("load")["timer"].max == 5 and not results.of("edf") and not list(missed_bars(results))
