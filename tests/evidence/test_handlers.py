"""eBPF handlers in a running system. tests/handlers has the checker and the translator by themselves."""

import struct
from pathlib import Path

import pytest

from patina_rtos.compose.handler_plan import KernelView
from patina_rtos.report.handlers import handler_loads

ON_MPS2 = {"uart1": "timer0", "ttc0": "uart1", '"spi"': '"timer1"', "handlers.spi": "handlers.timer1"}
ON_MPS2 |= {"0x43C00000": "0x50000000", "0xE0006000": "0x40020000", "irq = 58": ""}


def without_window(guest, device):
    """QEMU's Zynq refuses no access, so the kernel's window onto the device is moved, and that aborts."""
    view, copy = KernelView(guest.image.plan.layout), guest.folder / "moved.elf"
    window = (view.registers[device], guest.system.devices[device].address)
    lowest = min(address for address, _, _ in view.windows)
    moved = struct.pack("<II", lowest - (1 << 20), window[1])
    copy.write_bytes(guest.image.elf.read_bytes().replace(struct.pack("<II", *window), moved))
    return copy


@pytest.mark.parametrize(
    ("board", "scheduler"),
    [
        ("qemu-zynq", "fixed-priority"),
        ("compact", "fixed-priority"),
        ("qemu-zynq", "edf"),
        ("qemu-mps2", "edf"),
    ],
)
def test_handlers_keep_their_promises(build, full, board, scheduler):
    if scheduler == "edf" and not full:
        pytest.skip("only in the full run")
    is_zynq = board == "qemu-zynq"
    guest = build(
        "handlers", scheduler, board=board, words=None if is_zynq else ON_MPS2, IS_ZYNQ=int(is_zynq)
    )

    run = guest.boot(without_window(guest, "absent") if is_zynq else None)

    print(*run.lines, sep="\n")
    run.check_status()
    figures = run.figures("driver")
    assert figures["due"] > 200
    assert figures["counted"] == pytest.approx(figures["due"], abs=figures["due"] / 10 if is_zynq else 1)
    assert figures["cost"] > 385 and 0.7 * figures["allowed"] < figures["runs"] <= figures["allowed"]
    allowed = sum(load.within(figures["beside"]) for load in handler_loads(guest.system, instruction=1))
    assert 0.6 * allowed < figures["beside"] - figures["alone"] < allowed
    assert figures["latest"] < 4000
    assert run.faulted() == ["child"] and any("fault in child: bus error" in line for line in run.lines)
    run.check_masked_stretches()


@pytest.mark.parametrize("board", ["qemu-mps2", "compact"])
@pytest.mark.parametrize(("guest", "owner"), [("lines", "driver"), ("herd", "herd")])
def test_the_longest_steps_stay_short_beside_a_stuck_line(build, full, guest, owner, board):
    if not full:
        pytest.skip("only in the full run")
    own, head = Path(__file__).parent / "guests/handlers", f"[component.{owner}]"
    storm = (own / "storm.toml").read_text().partition("\n\n")[2].replace("./", f"{own}/")
    keys, budgets = (
        f'exit_with = "{owner}"',
        {owner: ("900us", "1ms") if guest == "herd" else ("2ms", "10ms")},
    )
    run = build(guest, "edf", budgets, board, keys, {head: storm + head}, IS_ZYNQ=0).boot()
    run.check_status()
    assert not run.faulted() and any("handler_take" in where for _, where in run.stretches)
    run.check_masked_stretches()
