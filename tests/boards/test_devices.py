from pathlib import Path

import pytest

from patina_rtos.board import built_in_boards

DEVICES = Path(__file__).with_name("devices")


@pytest.mark.parametrize(("trigger", "counts"), [("level", "held 5, pulse 0"), ("edge", "held 1, pulse 1")])
def test_trigger(boot, tmp_path, trigger, counts):
    board = tmp_path / "board.toml"
    board.write_text(
        built_in_boards()["qemu-zynq"].read_text().replace("irq = 82", f'irq = 82, trigger = "{trigger}"')
    )
    status, lines = boot(DEVICES / "trigger.toml", "--board", board)
    assert (status, lines[0]) == (0, f"[driver] {counts}")


@pytest.mark.parametrize("script", ["death.toml", "dma.toml"])
def test_scenario(boot, script):
    status, lines = boot(DEVICES / script)
    assert status == 0 and "[driver] passed" in lines


def test_storm_costs_only_its_owners_priority_and_budget(boot):
    status, lines = boot(DEVICES / "storm.toml")
    times = dict(line.split() for line in lines[:-1])
    assert status == 0
    assert 5_000_000 < int(times["[above]"]) < 5_020_000
    assert 5_450_000 < int(times["[below]"]) < 5_650_000  # 5 ms / 0.9, give or take a refill
