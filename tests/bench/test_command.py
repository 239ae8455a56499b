"""`patina bench` as a user runs it."""

import csv
import json
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from patina_rtos import qemu
from patina_rtos.board import load_board

ROOT = Path(__file__).parents[2]
PANELS = ["mutex_contended", "timer", "channel_event_l2h"]


def results_in(folder):
    return json.loads((folder / "results.json").read_text())


def test_a_report_and_the_same_from_its_log(bench, tmp_path):
    out = tmp_path / "a report, new"
    done = bench(
        "--rows",
        ", ".join(PANELS),
        "--samples",
        12,
        "--variants",
        "deadline",
        "--out",
        out,
        "--linux",
        ROOT / "bench/linux/linux.json",
    )
    assert done.returncode == 0
    results = results_in(out)
    assert (results["version"], results["unit"]) == (1, "instructions")
    assert list(results["rows"]) == list(results["linux"]) == PANELS
    with (out / "samples.csv").open() as file:
        lines = [line for line in csv.DictReader(file) if line["run"] == "plain"]
    page = (out / "index.html").read_text()
    for name, row in results["rows"].items():
        samples = sorted(int(line["instructions"]) for line in lines if line["row"] == name)
        assert (len(samples), samples[5], samples[-1]) == (12, row["median"], row["max"])
        assert row["kernel_entries"] > row["address_space_switches"]
        # Only the channel's row leaves its component: the managers that the rows call are residents.
        assert row["address_space_switches"] == (1 if name == "channel_event_l2h" else 0)
        assert re.search(rf"{name} .* {row['median']:,} +{row['bar']} (met|MISSED)", done.stdout)
        assert f"<td>{name}</td>" in page
        varied = results["variants"]["deadline"][name]["median"]
        cell = f"{varied:,} ({varied - row['median']:+,} of {200 if 'contended' in name else 100})"
        assert cell in done.stdout and cell in page
    for stem in ("figure4", *(f"cdf-{name}" for name in PANELS)):
        assert ElementTree.parse(out / f"{stem}.svg").getroot().tag.endswith("svg")
        assert (out / f"{stem}.png").read_bytes().startswith(b"\x89PNG")
    assert re.findall(r'(?:src|href)="(\w*)', page) == ["data"] * 4
    assert "flatters" in page and "flatters" in done.stdout

    timer = results["rows"]["timer"]["median"]
    results["rows"]["timer"]["median"] = timer // 2
    (tmp_path / "old.json").write_text(json.dumps(results), encoding="utf-8-sig")
    log = (out / "console.log").read_text()
    (tmp_path / "<cut>.txt").write_text(log[: log.index("end channel_event_l2h")], newline="\r\n")
    done = bench("--from-log", tmp_path / "<cut>.txt", "--out", out, "--compare", tmp_path / "old.json")
    assert done.returncode == 1 and "cut off in series 'channel_event_l2h'" in done.stderr
    assert results_in(out)["rows"]["timer"]["median"] == timer
    assert re.findall(r"^(\w+) .*SLOWER", done.stdout, re.MULTILINE) == ["timer"]
    assert sorted(path.name for path in out.glob("*.svg")) == ["cdf-mutex_contended.svg", "cdf-timer.svg"]
    assert "&lt;cut&gt;" in (out / "index.html").read_text()


def test_the_profile_accounts_for_every_instruction(bench, tmp_path):
    printed = bench("--profile", "invocation", "--out", tmp_path).stdout
    measured = int(re.search(r"(\d+) instructions measured", printed)[1])
    by_line = re.findall(r"^ +(\d+)  ([\w-]+\.[chS]):\d+", printed, re.MULTILINE)
    assert sum(int(count) for count, _ in by_line) == measured
    assert {"entry.S", "peer.c", "calls.c"} <= {file for _, file in by_line}
    assert (tmp_path / "profile-invocation.txt").read_text().count("\n    ") == measured


def test_a_profile_of_a_variant_shows_what_that_adds(bench, tmp_path):
    printed = bench("--profile", "switch_thread", "--variants", "plain,fpu", "--out", tmp_path).stdout
    plain, varied = map(int, re.findall(r"(\d+) kernel entries", printed))
    assert varied == plain + 1
    assert "vldm" in (tmp_path / "profile-switch_thread-fpu.txt").read_text()
    assert "vldm" not in (tmp_path / "profile-switch_thread.txt").read_text()


@pytest.mark.thorough
def test_a_compact_board_takes_a_row_in_batches_and_its_log_names_the_bars(bench, tmp_path):
    done = bench(
        "--board",
        "qemu-mps2-64k",
        "--rows",
        "led,invocation",
        "--samples",
        260,
        "--variants",
        "plain",
        "--out",
        tmp_path,
    )
    assert done.returncode == 0
    rows = results_in(tmp_path)["rows"]
    assert [(name, row["samples"], row["bar"]) for name, row in rows.items()] == [
        ("invocation", 260, 110),
        ("led", 260, 200),
    ]
    log = tmp_path / "console-led.log"
    assert log.read_text().count("series led") == 2
    assert bench("--from-log", log, "--out", tmp_path).returncode == 0
    assert results_in(tmp_path)["rows"]["led"].items() <= rows["led"].items()
    assert results_in(tmp_path)["rows"]["led"]["bar"] == 200


@pytest.mark.parametrize("board", ["qemu-zynq", "qemu-mps2-64k"])
def test_the_example_times_its_own_code(bench, tmp_path, board):
    assert bench(ROOT / "composition/measure", "--board", board, "--out", tmp_path).returncode == 0
    rows = results_in(tmp_path)["rows"]
    assert list(rows) == ["insertion_sort", "qsort"]
    assert all(
        row["samples"] == 500 and 500 < row["min"] < row["median"] < row["max"] for row in rows.values()
    )
    assert (tmp_path / "cdf-qsort.png").exists()


def test_no_sample_is_wrong_across_a_wrap(bench, tmp_path):
    assert bench(Path(__file__).with_name("wrap"), "--out", tmp_path).returncode == 0
    rows = results_in(tmp_path)["rows"]
    assert {rows[name][bound] for name in ("nanoseconds", "ticks") for bound in ("min", "max")} == {10_001}
    assert 0 < rows["long"]["max"] - 64 * 10**9 // 32 < 5000


def test_an_image_for_a_board_reads_the_cycle_counter(bench, tmp_path):
    done = bench(
        "--board", "zybo-z7", "--rows", "invocation,switch_process", "--samples", 3, "--out", tmp_path
    )
    assert done.returncode == 0 and all(Path(line).exists() for line in done.stdout.splitlines())
    lines = []
    assert qemu.boot(tmp_path / "system.elf", load_board("zybo-z7"), on_line=lines.append, timeout=120) == 0
    capture = "\n".join(lines)
    overhead = int(re.search(r"series switch_process 3 cycles (\d+)", capture)[1])
    (tmp_path / "capture.txt").write_text(capture)
    done = bench("--from-log", tmp_path / "capture.txt", "--out", tmp_path)
    if overhead == 0:  # The counter of QEMU 7.2 stands still, and that of QEMU 10 runs.
        assert done.returncode == 2 and "the cycle counter stood still" in done.stderr
    else:
        results = results_in(tmp_path)
        assert results["unit"] == "cycles" and results["rows"]["switch_process"]["min"] > overhead


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--rows", "timr"], "did you mean 'timer'?"),
        (["--variants", "budgets"], "did you mean 'budget'?"),
        (["--variants", "deadline", "--rows", "invocation"], "variant 'deadline' has none of these rows"),
        (["--variants", "load", "--profile", "timer"], "under load no sample is like another"),
        (["--variants", "edf,fpu", "--board", "zybo-z7"], "only builds one image"),
        (["--samples", "0"], "from 1 to 1000000"),
        (["--from-log", "absent.txt"], "absent.txt: No such file"),
        (["--from-log", "a.txt", "--load"], "--load does not go with --from-log"),
        (["--rows", "led"], "board qemu-zynq cannot run 'led'"),
        (["--board", "qemu-mps2-64k", "--rows", "copy_l2h_1k"], "no room for messages of 1 KiB"),
        (["--board", "qemu-mps2-64k", "--load"], "--load needs more threads and memory"),
        (["--board", "qemu-mps2-64k", "--crowd"], "--crowd needs more threads and memory"),
        (["--board", "qemu-mps2", "--linux"], "--linux measures a Cortex-A9"),
        (["--board", "zybo-z7", "--profile", "timer"], "--profile needs an emulated board"),
        (["--compare", __file__], "this is not a results.json of version 1"),
        (["--linux", ROOT / "bench/results.json"], "this is not a linux.json of version 1"),
    ],
)
def test_mistakes_are_named(bench, tmp_path, arguments, message):
    done = bench(*arguments, "--out", tmp_path)
    assert done.returncode == 2 and message in done.stderr


#: What stands in for a program when it is given a plugin to load or to build, and the cause to be named.
SABOTAGE = {
    "no plugins": (
        "qemu-system-arm",
        "*-plugin*",
        "echo 'built without plugins' >&2; exit 1",
        "without plugins",
    ),
    "version": ("qemu-system-arm", "*-plugin*", "echo 'needs API version 99' >&2; exit 1", "API version 99"),
    "crash": ("qemu-system-arm", "*-kernel*-plugin*", "kill -SEGV $$", "QEMU stopped with status -11"),
    "cut short": (
        "qemu-system-arm",
        "*-kernel*-plugin*",
        'set -- $(echo "$@" | sed "s/start=0x[0-9a-f]*/start=1/")',
        "recorded is incomplete",
    ),
    "compiler": ("gcc", "*", "echo 'stdio.h: No such file' >&2; exit 1", "stdio.h: No such file"),
}


@pytest.fixture(scope="module")
def shared_out(tmp_path_factory):
    return tmp_path_factory.mktemp("untraced")


@pytest.fixture
def sabotage(tmp_path, monkeypatch):
    def install(kind):
        program, pattern, action, cause = SABOTAGE[kind]
        wrapper = tmp_path / program
        real = shutil.which(program)
        wrapper.write_text(f'#!/bin/sh\ncase "$*" in {pattern}) {action};; esac\nexec "{real}" "$@"\n')
        wrapper.chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
        return cause

    return install


@pytest.mark.parametrize("kind", ["no plugins", "crash"])
def test_a_failed_trace_costs_only_its_columns(bench, sabotage, shared_out, kind):
    cause = sabotage(kind)
    done = bench(
        "--board",
        "qemu-mps2",
        "--rows",
        "invocation",
        "--samples",
        3,
        "--variants",
        "plain",
        "--out",
        shared_out,
    )
    (remark,) = [line for line in done.stderr.splitlines() if line.startswith(("patina", "qemu"))]
    assert done.returncode == 0 and "warning" in remark and cause in remark
    row = results_in(shared_out)["rows"]["invocation"]
    assert row.keys() == {"samples", "mean", "stddev", "min", "median", "p95", "p99", "max", "bar"}
    verdict = "met" if row["median"] <= row["bar"] else "MISSED"
    for shown in (done.stdout, (shared_out / "index.html").read_text()):
        assert f"{row['bar']} {verdict}" in shown and "entries" not in shown


@pytest.mark.parametrize("kind", ["version", "cut short", "compiler"])
def test_a_profile_says_why_there_is_no_trace(bench, sabotage, shared_out, kind):
    cause = sabotage(kind)
    done = bench("--board", "qemu-mps2", "--profile", "invocation", "--out", shared_out)
    (error,) = done.stderr.splitlines()
    assert done.returncode == 2 and error.startswith("patina: cannot trace instructions") and cause in error
