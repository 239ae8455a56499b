"""Measures what the scheduler costs, and holds the report's figures to that.

After a change to the scheduler, `make costs` writes the new figures to the report's costs.json.
"""

import json
import math
import os
import re
import shutil
from dataclasses import asdict
from pathlib import Path

import pytest

from patina_rtos import qemu
from patina_rtos.compose import build_system
from patina_rtos.report.overheads import COSTS, Costs, measured_on
from patina_rtos.script import load_system

HERE = Path(__file__).parent
#: Half of the margin that the report adds, and a few instructions for the figures that are small.
TOLERANCE = {"rel": 0.1, "abs": 15}
#: These come from one reading of the clock, and not from the mean of many.
READ_ONCE = ("release", "interrupt", "idle_alarm", "stale_timeout")


def costs_from(seen):
    def lost(phase):
        return seen[phase] - seen["alone"]

    def each(phase):
        return lost(phase) / seen["events"]

    def unpaid(phase):
        return (lost(phase) - lost("spinning")) / seen[f"{phase}_count"]

    def slice_end(phase):
        return lost(phase) * seen["slice"] / (seen["work"] + lost(phase))

    def added_by(crowd):
        size = seen[f"{crowd}_size"]
        return (max(each(crowd), lost(f"{crowd}_at_once") / size) - each("sleep")) / math.log2(size + 1)

    figures = {
        "release": seen["release"],
        "job": max(each("sleep"), each("device")),
        "timer_job": each("timer"),
        "lock": each("contended") - each("uncontended"),
        "bars": each("barred") - each("sleep"),
        "held_back": each("held_back") - each("sleep"),
        "interrupt": lost("low_interrupt"),
        "idle_alarm": lost("idle_alarm"),
        "stale_timeout": lost("stale_timeout"),
        "slice": max(slice_end("slice_alone"), slice_end("slice_shared")),
        "throttle": (lost("throttle") - seen["throttle_work"]) / seen["throttle_count"],
        "debt": (lost("spent_with_sleepers") - lost("spent")) / seen["sleepers"],
        "line": seen["line"],
        "miss": (seen["touches_missing"] - seen["touches"]) // seen["events"],
        "floating_point": unpaid("polling_fpu") - unpaid("polling"),
        "unpaid": max(unpaid("polling"), unpaid("buzzing")),
        "unpaid_bars": unpaid("polling_barred") - max(unpaid("polling"), 0),
        "shortest_by_alarm": each("bare_sleep"),
        "shortest_by_device": each("bare_device"),
        "per_doubling": max(added_by("crowd"), added_by("priorities")),
    }
    return asdict(Costs(**{name: max(math.ceil(figure), 0) for name, figure in figures.items()}))


@pytest.mark.parametrize("policy", ["fixed-priority", "edf"])
@pytest.mark.parametrize(
    "board", ["qemu-zynq", pytest.param("qemu-mps2", marks=pytest.mark.thorough), "compact"]
)
def test_the_figures_are_those_measured(board, policy, board_named, tmp_path):
    shutil.copy(HERE / "timing.h", tmp_path)
    script = shutil.copytree(HERE / "costs", tmp_path / "costs") / "system.toml"
    text = script.read_text().replace("fixed-priority", policy)
    script.write_text(text if board == "qemu-zynq" else text.replace("uart1", "timer0"))
    system, lines = load_system(script, board_named(board)), []
    image = build_system(system, tmp_path / "out")
    assert qemu.boot(image.elf, system.board, on_line=lines.append, timeout=60) == 0, lines
    seen = {name: int(value) for name, value in re.findall(r"\] (\w+) = (\d+)", "\n".join(lines))}
    phases = re.findall(r"^    PHASE_(\w+),", (HERE / "costs" / "phases.h").read_text(), re.M)
    seen |= {phase: seen.pop(f"phase{number}") for number, phase in enumerate(phases)}
    print(seen)
    measured, stored = costs_from(seen), json.loads(COSTS.read_bytes())

    if os.environ.get("PATINA_RENEW_COSTS"):
        stored.setdefault(measured_on(system.board), {})[policy] = measured
        COSTS.write_text(json.dumps(stored, indent=1) + "\n")
    tick = 10**9 // system.board.timer_hz
    assert measured["unpaid"] <= tick, "the toll does not cover the way out of a switch"
    assert measured == {
        name: pytest.approx(figure, rel=TOLERANCE["rel"], abs=TOLERANCE["abs"] + tick * (name in READ_ONCE))
        for name, figure in stored[measured_on(system.board)][policy].items()
    }
