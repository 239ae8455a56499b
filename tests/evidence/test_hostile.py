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
