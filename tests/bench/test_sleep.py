"""A sleep of 100 ms, in the guest's time at the rate of `patina run`."""

from pathlib import Path

import pytest

from patina_rtos import qemu
from patina_rtos.compose import build_system
from patina_rtos.script import load_system

ASKED, MOST_LATE = 100_000_000, 10_000  # ns


@pytest.mark.parametrize("board", ["qemu-mps2", "qemu-mps2-64k"])
def test_a_sleep_is_never_early_and_at_most_10_microseconds_late(tmp_path, board):
    system = load_system(Path(__file__).with_name("sleep"), board)
    lines = []
    assert qemu.boot(build_system(system, tmp_path).elf, system.board, on_line=lines.append, timeout=120) == 0
    sleeps = [line.split()[2:] for line in lines if line.startswith("[sleeper] slept ")]
    assert len(sleeps) == 80
    lateness = [int(by_one_clock) - ASKED for sleep in sleeps for by_one_clock in sleep]
    assert 0 <= min(lateness) <= max(lateness) <= MOST_LATE
