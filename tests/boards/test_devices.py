from pathlib import Path

import pytest

from patina_rtos.abi import ABI
from patina_rtos.board import built_in_boards, load_board
from patina_rtos.compose import build_system
from patina_rtos.script import load_system

DEVICES = Path(__file__).with_name("devices")
LR, PC = 14, 15
L2_SYNC = 0xF8F0_2730
DSB = (0xF57F_F04F, 0x8F4F_F3BF)  # in ARM and in Thumb
ARM_STORE, ARM_STORE_MASK = 0xE580_0000, 0xFFF0_0000


@pytest.mark.parametrize(("trigger", "counts"), [("level", "held 5, pulse 0"), ("edge", "held 1, pulse 1")])
def test_trigger(boot, tmp_path, trigger, counts):
    board = tmp_path / "board.toml"
    board.write_text(built_in_boards()["qemu-zynq"].read_text() + f'[device.uart1]\ntrigger = "{trigger}"')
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


def barriers_until_return(machine):
    """Of the kernel function that is about to run."""
    way_back, seen = machine.register(LR) & ~1, []
    while (pc := machine.register(PC)) != way_back:
        word = machine.load(pc)
        if word in DSB:
            seen.append("dsb")
        elif word & ARM_STORE_MASK == ARM_STORE:
            seen.append(machine.register(word >> 16 & 0xF) + (word & 0xFFF))
        machine.step()
    return seen


@pytest.mark.parametrize(("board", "steps"), [("qemu-zynq", ["dsb", L2_SYNC, "dsb"]), ("qemu-mps2", ["dsb"])])
def test_dma_sync_drains_the_buffers_only_for_a_bus_master(stopped, tmp_path, board, steps):
    """QEMU buffers no write, so this looks at what the kernel executes."""
    image = build_system(load_system(DEVICES / "sync.toml", board), tmp_path)
    assert [grant.holder for grant in image.plan.grants if grant.source == ABI["SLOT_DMA_SYNC"]] == ["driver"]
    with stopped(image, load_board(board)) as machine:
        machine.run_to(machine.address("kernel", "call_dma_sync"))
        assert barriers_until_return(machine) == steps
        assert sorted(machine.finish()[:-1]) == ["[driver] passed", "[neighbour] passed"]
