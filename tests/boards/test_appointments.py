"""A driver that answers its interrupt in one entry to the kernel is scheduled like any other thread."""

import json
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parent / "appointments/system.toml"


def options(board, scheduler):
    device = "uart1" if board == "qemu-zynq" else "timer0"
    settings = [
        f"system.scheduler={scheduler}",
        f'component.driver.devices=["{device}"]',
        f"component.driver.defines.IS_EDF={int(scheduler == 'edf')}",
    ]
    return [word for setting in settings for word in ("--set", setting)]


@pytest.mark.parametrize(
    ("board", "scheduler"), [("qemu-zynq", "edf"), ("qemu-mps2", "fixed-priority"), ("compact", "edf")]
)
def test_priorities_slices_and_budgets_hold(command, board_named, board, scheduler, tmp_path):
    arguments = [SCRIPT, "--board", board_named(board), "--out", tmp_path, *options(board, scheduler)]
    done = command("run", *arguments, merged=True)
    assert done.returncode == 0, done.stdout
    assert {"[driver] passed", "[neighbour] passed"} <= set(done.stdout.splitlines()), done.stdout


@pytest.mark.thorough
def test_a_trace_shows_the_interrupt_when_it_came(command, tmp_path):
    done = command("trace", SCRIPT, "--out", tmp_path, *options("qemu-zynq", "fixed-priority"), merged=True)
    assert "[neighbour] passed" in done.stdout, done.stdout
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]

    last = max(event["ts"] for event in events if event["name"] == "interrupt uart1")
    waits = [event for event in events if event.get("cat") == "wait" and event["name"] == "sched_device_wait"]
    assert 500_060 < last < 500_075, "the scheduler hears of it only 2 ms later"
    assert pytest.approx(last, abs=0.001) in [wait["ts"] + wait["dur"] for wait in waits]
