"""How long interrupts stay off, and which operations enter the kernel at all."""

import pytest


@pytest.mark.parametrize("board", ["qemu-zynq", "qemu-mps2", "compact"])
@pytest.mark.parametrize("scheduler", ["fixed-priority", "edf"])
@pytest.mark.parametrize("budgeted", [False, True])
def test_200_threads_wake_at_one_instant(build, full, scheduler, budgeted, board):
    if budgeted != (scheduler == "edf") and not full:
        pytest.skip("only in the full run")
    run = build("herd", scheduler, {"herd": ("900us", "1ms")} if budgeted else None, board).boot()
    run.check_status()
    run.check_masked_stretches()


@pytest.mark.parametrize("board", ["qemu-zynq", "qemu-mps2", "compact"])
def test_an_alarm_among_other_time_outs(build, board):
    run = build("alarms", board=board).boot()
    run.check_status()
    run.check_masked_stretches()


@pytest.mark.parametrize("board", ["qemu-zynq", "qemu-mps2", "compact"])
@pytest.mark.parametrize("scheduler", ["fixed-priority", "edf"])
@pytest.mark.parametrize("guest", ["hangs", "herd"])
def test_guards(build, full, guest, scheduler, board):
    if (guest, scheduler, board) != ("hangs", "edf", "compact") and not full:
        pytest.skip("only in the full run")
    budgets = {"herd": ("900us", "1ms")} if guest == "herd" else None
    run = build(guest, scheduler, budgets, board, keys='watchdog = "1ms"').boot()
    run.check_status()
    run.check_masked_stretches()


@pytest.mark.parametrize("board", ["qemu-zynq", "compact"])
def test_inspecting_and_restarting(build, board):
    run = build("inspector", board=board).boot()
    run.check_status()
    run.check_masked_stretches()


@pytest.mark.parametrize("board", ["qemu-mps2", "compact"])
def test_a_device_with_four_lines(build, board):
    run = build("lines", "edf", {"driver": ("2ms", "10ms")}, board).boot()
    run.check_status()
    run.check_masked_stretches()


def test_uncontended_operations_stay_out_of_the_kernel(build):
    run = build("uncontended").boot()
    run.check_status()

    assert {kind for kind, _, _ in run.windows} == {"calm"}
    for name, (_, system_calls, _) in zip(run.said("app"), run.windows, strict=True):
        print(f"{name}: {system_calls} system calls")
        assert (system_calls > 0) == name.startswith("contended"), name
