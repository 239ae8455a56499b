"""A component that makes raw calls and scribbles on what it shares harms nobody but itself."""

import pytest

CALLS_IN_FULL = {"fixed-priority": 1_000_000, "edf": 200_000}


@pytest.mark.parametrize("board", ["qemu-zynq", "qemu-mps2", "compact"])
@pytest.mark.parametrize("scheduler", ["fixed-priority", "edf"])
def test_the_victim_is_unharmed(build, full, scheduler, board):
    if scheduler == "edf" and board != "qemu-zynq" and not full:
        pytest.skip("only in the full run")
    calls = CALLS_IN_FULL[scheduler] if full else 10_000
    run = build("hostile", scheduler, board=board, CALLS=calls).boot()
    run.check_status()

    assert set(run.faulted()) <= {"hostile"}
    assert not run.said("warden")
    figures = run.figures("victim")
    print(figures)
    assert figures["calls"] >= calls
    # The calls got past the first checks, and the scribbles reached the victim.
    assert figures["succeeded"] > calls / 20 and figures["live_slots"] > 30
    assert figures["corrupt_rings"] > 0 and figures["served"] > 0
    run.check_masked_stretches()


@pytest.mark.parametrize("board", ["qemu-zynq", "qemu-mps2", "compact"])
@pytest.mark.parametrize("scheduler", ["fixed-priority", "edf"])
def test_a_budget_caps_all_that_it_causes(build, full, scheduler, board):
    if (scheduler, board) != ("fixed-priority", "qemu-zynq") and not full:
        pytest.skip("only in the full run")
    budgets = {"hostile": ("60us", "200us"), "accomplice": ("10us", "200us")}
    run = build("hostile", scheduler, budgets, board, CALLS=100_000 if full else 5_000).boot()
    run.check_status()

    assert set(run.faulted()) <= {"hostile"}
    figures = run.figures("victim")
    # This also has the warden's work, and the victim's way back to sleep.
    taken = 1 - (figures["busy_us"] + figures["spare_us"]) / figures["elapsed_us"]
    print(figures, f"taken: {taken:.1%}")
    assert 0.1 < taken < 0.37
    run.check_masked_stretches()
