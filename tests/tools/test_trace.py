import json
import shutil
from collections import Counter
from itertools import accumulate, pairwise
from pathlib import Path

import pytest
from matplotlib.image import imread

from patina_rtos.compose.linked import read_linked
from patina_rtos.trace.perfetto import write_perfetto
from patina_rtos.trace.picture import draw_timeline
from patina_rtos.trace.rows import rows_of
from patina_rtos.trace.timeline import Mark, Run, Timeline

ROOT = Path(__file__).parents[2]


def read(folder):
    summary = json.loads((folder / "summary.json").read_text())
    return summary, json.loads((folder / "trace.json").read_text())["traceEvents"]


def imported(event):
    """A slice's start and end in nanoseconds, by the arithmetic of Perfetto's importer."""
    start = int(event["ts"] * 1000)
    return start, start + int(event.get("dur", 0) * 1000)


def edges(invocations):
    return {(each["client"], each["server"], each["function"]) for each in invocations}


def reported_edges(patina, script, out, *options):
    patina("report", script, "--out", out, *options)
    return edges(json.loads((out / "report.json").read_text())["authority"]["invocations"])


def test_a_trace_tells_what_the_program_did(patina, waits, board, tmp_path):
    patina("trace", waits, "--board", board, "--out", "t")
    summary, events = read(tmp_path / "t")
    rows = {event["tid"]: event["args"]["name"] for event in events if event["name"] == "thread_name"}

    def on(thread, category):
        return [event for event in events if event.get("cat") == category and rows[event["tid"]] == thread]

    calls = [event for event in on("app.0", "invocation") if event["args"]["server"] == "vault"]
    assert [call["name"] for call in calls] == ["vault_open", "vault_spin", "vault_crash", "vault_open"]
    assert 2000 <= calls[1]["dur"] < 2010
    assert 2_000_000 <= summary["cpu_ns_by_thread"]["app.0"]["vault"] < 2_010_000
    (fault,) = on("app.0", "fault")
    assert fault["name"].startswith("fault in vault")
    assert calls[2]["ts"] < fault["ts"] < calls[2]["ts"] + calls[2]["dur"] < calls[3]["ts"]

    (sleep,) = on("app.1", "wait")
    assert sleep["name"] == "sched_thread_sleep" and 500_000 <= sleep["ts"] + sleep["dur"] < 500_005
    assert [event["name"] for event in on("app.1", "wake")] == ["wake by interrupts"]
    assert [event["name"] for event in on("app.2", "wake")] == ["wake by app.0"]
    assert [event["name"] for event in on("app.2", "start")] == ["start priority 30"]
    assert [event["name"] for event in on("app.2", "end")] == ["end status 0"]
    assert "interrupt timer" in [event["name"] for event in on("interrupts", "interrupt")]

    turns = on("thread", "switch")
    assert all(imported(a)[1] == imported(b)[0] for a, b in pairwise(turns))
    assert sum(summary["cpu_ns_by_component"].values()) == summary["duration_ns"]
    assert summary["cpu_ns_by_component"]["idle"] > 490_000_000
    assert summary["dropped"] == 0
    assert (tmp_path / "t/timeline.png").read_bytes().startswith(b"\x89PNG")

    assert edges(summary["invocations"]) <= reported_edges(patina, waits, tmp_path / "r", "--board", board)
    assert "trace_entry" in read_linked(waits / f"build/{board}-traced/parts/kernel.elf").symbols
    assert "trace_entry" not in read_linked(tmp_path / "r/parts/kernel.elf").symbols


@pytest.mark.parametrize("start", [0, 10**9, 3600 * 10**9, 10**14])
def test_every_time_survives_the_import_to_the_nanosecond(tmp_path, start):
    spans = list(pairwise(start + step * (step + 1) // 2 for step in range(5000)))
    runs, marks = (
        [Run(*span, "app.0", "app") for span in spans],
        [Mark(a, "app.0", "wake", "") for a, _ in spans],
    )
    write_perfetto(Timeline(runs=runs, marks=marks), 0, tmp_path / "trace.json")
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    assert [imported(event) for event in events if event.get("cat") == "run"] == spans
    assert [imported(event)[0] for event in events if event.get("cat") == "wake"] == [a for a, _ in spans]


def test_the_picture_folds_idle_system_threads_and_shows_the_shortest_runs(tmp_path):
    steps = [("system.keeper", "procmgr", 900), ("app.keeper", "app", 100), ("other.keeper", "other", 100)]
    steps += [("app.0", "app", 500), ("app.0", "server", 10), ("app.0", "sched", 10), ("idle", "idle", 10**9)]
    steps += [("other.keeper", "procmgr", 10), ("app.0", "app", 10), ("idle", "idle", 10**9)]
    steps += [("system.keeper", "procmgr", 10)]
    ends = list(accumulate(length for _, _, length in steps))
    timeline = Timeline([Run(end - step[2], end, *step[:2]) for step, end in zip(steps, ends, strict=True)])

    def names(*window):
        return [row.name for row in rows_of(timeline, window)]

    assert names(0, timeline.end) == ["app.0", "other.keeper", "2 idle system threads", "idle"]
    assert names(0, 1000) == ["app.keeper", "other.keeper", "system.keeper"]

    draw_timeline(timeline, (0, timeline.end), "", tmp_path / "timeline.png")
    dots = imread(tmp_path / "timeline.png")[:, :1200, :3]  # without the legend
    colours = Counter(map(tuple, dots.reshape(-1, 3).round(2).tolist()))
    assert sum(count >= 10 for colour, count in colours.items() if len(set(colour)) > 1) == 5


def test_dropped_events_are_counted(patina, waits, tmp_path):
    patina("trace", waits, "--out", "t")
    dropped = read(tmp_path / "t")[0]["recorded"] - 100
    cut = patina("trace", waits, "--out", "t", "--events", "100")
    summary, events = read(tmp_path / "t")
    assert (summary["recorded"], summary["dropped"]) == (100, dropped)
    assert f"{dropped} events after" in cut.stderr
    assert f"{dropped} later events were dropped" in [event["name"] for event in events]


def test_every_invocation_of_the_managers_is_an_edge_of_the_report(patina, tmp_path):
    example = ROOT / "composition/pipeline"
    script = shutil.copytree(example, tmp_path / "pipeline", ignore=shutil.ignore_patterns("build"))
    patina("trace", script, "--out", "t")
    made = edges(read(tmp_path / "t")[0]["invocations"])
    assert {server for _, server, _ in made} >= {
        "sched",
        "capmgr",
        "timermgr",
        "evtmgr",
        "chanmgr",
        "console",
    }
    assert made <= reported_edges(patina, script, tmp_path / "r")


def test_the_example_fits_its_board_when_it_is_traced(patina, tmp_path):
    example = ROOT / "composition/sensor-node"
    script = shutil.copytree(example, tmp_path / "node", ignore=shutil.ignore_patterns("build"))
    patina("trace", script, "--out", "t", "--timeout", "60")
    summary, _ = read(tmp_path / "t")
    assert summary["counts"]["faults"] == 1
    assert ("counter", "leds", "leds_set") in edges(summary["invocations"])
    assert edges(summary["invocations"]) <= reported_edges(patina, script, tmp_path / "r")


def test_a_device_is_named_and_exceptions_that_come_straight_back_are_left_out(patina, tmp_path):
    source = Path(__file__).with_name("misses")
    script = shutil.copytree(source, tmp_path / "misses", ignore=shutil.ignore_patterns("build"))
    patina("trace", script, "--out", "t", "--timeout", "60")
    summary, events = read(tmp_path / "t")
    assert "interrupt timer1" in [event["name"] for event in events]
    # Each of the 8,000 stores took the kernel's time, and none has a record.
    assert 100 < summary["cpu_ns_by_thread"]["app.0"]["app"] / 8000 < 500
    assert summary["recorded"] < 1000 and summary["counts"]["faults"] == 0


def test_a_system_that_reboots_and_hangs_leaves_its_trace(patina, tmp_path):
    (tmp_path / "system.toml").write_text(
        '[component.app]\nsources = ["app.c"]\n'
        '[component.once]\nsources = ["once.c"]\nwatchdog = "2ms"\non_fault = "reboot"\n'
    )
    (tmp_path / "once.c").write_text(
        "#include <patina.h>\nint main(void) { patina_reset_t reset; patina_system_last_reset(&reset);\n"
        "return reset.reboots ? 0 : patina_thread_sleep_until(PATINA_FOREVER); }\n"
    )
    (tmp_path / "app.c").write_text(
        "#include <patina.h>\nint main(void) { patina_thread_sleep_until(PATINA_MS(5)); for (;;) {} }\n"
    )
    patina("trace", ".", "--out", "t", "--timeout", "2", status=124)
    summary, events = read(tmp_path / "t")
    assert ("app", "sched", "sched_thread_sleep") in edges(summary["invocations"])
    assert [event["name"] for event in events if event.get("cat") == "fault"] == ["fault in once, which hung"]
    assert min(summary["cpu_ns_by_component"].values()) > 0
    assert 7_000_000 < summary["duration_ns"] < 7_500_000


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--board", "zc702"], "add --board qemu-zynq"),
        (["--events", "0"], "is not a number from 1"),
        (["--from", "2ms", "--to", "1 ms"], "--to must be later"),
    ],
)
def test_mistaken_options(patina, waits, options, message):
    assert message in patina("trace", waits, "--out", "t", *options, status=2).stderr
