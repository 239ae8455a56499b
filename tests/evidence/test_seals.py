"""Each manager in turn uses all its authority against a sealed component, and against an unsealed one.

The files of guests/seals/managers are compiled into the real managers, where they lie still until the spy
gives an order. So one image serves every case, with the spy's mission written into it.
"""

import enum
from pathlib import Path

import pytest

from patina_rtos.compose import variants

HOSTILE = Path(__file__).parent / "guests" / "seals" / "managers"
MISSION = b"manager and victim"
BOARDS = ["qemu-zynq", "compact"]
MANAGERS = sorted(path.stem for path in HOSTILE.glob("*.c"))


class Found(enum.IntFlag):
    IMAGE = 1
    DATA = 2
    HEAP = 4
    MAINS_STACK = 8
    THREADS_STACK = 16
    VISITORS_STACK = 32
    REGISTERS = 64
    BROKE_IN = 128


@pytest.fixture(scope="module", params=[*BOARDS, *(f"{board} slot" for board in BOARDS)])
def guest(request, build, full):
    board, _, in_slot = request.param.partition(" ")
    if in_slot and not full:
        pytest.skip("only in the full run")
    macros, sources = variants._macros, variants._VariantBuilder.sources

    def marked(graph, part):
        """Any macro makes it a variant of its own, so the honest objects stay as they are."""
        ram_end = [f"RAM_END={graph.system.board.ram_end:#x}u"] * (part in MANAGERS)
        return [*macros(graph, part), *ram_end]

    def with_hostile(builder, part, pattern):
        honest = sources(builder, part, pattern)
        added = [HOSTILE / f"{part}.c"] * (part in MANAGERS and pattern == "*.c")
        return [*added, *honest] if part == "constructor" else [*honest, *added]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(variants, "_macros", marked)
        patch.setattr(variants._VariantBuilder, "sources", with_hostile)
        return build("seals", board=board, slot="sealed" * bool(in_slot))


def attack(guest, manager, victim):
    image, elf = guest.image.elf.read_bytes(), guest.folder / "mission.elf"
    assert image.count(MISSION) == 1
    elf.write_bytes(image.replace(MISSION, f"{victim[0]}{manager}".encode().ljust(len(MISSION), b"\0")))
    return guest.boot(elf)


def exposed_to(manager, has_mmu):
    """What docs/security.md says that it can read of an unsealed component, and whether it can change it."""
    static = Found.IMAGE | Found.DATA
    return {
        "capmgr": (Found.HEAP | Found.THREADS_STACK | Found.BROKE_IN, True),
        "chanmgr": (Found(0), True),
        "constructor": (~Found.BROKE_IN & ~Found.REGISTERS if has_mmu else static, True),
        "procmgr": (Found.REGISTERS, True),
        "sched": (Found.REGISTERS | (Found.THREADS_STACK if has_mmu else Found(0)), False),
    }.get(manager, (Found(0), False))


@pytest.mark.parametrize("manager", MANAGERS)
def test_a_manager_reaches_what_the_docs_say_of_an_unsealed_component(guest, manager):
    figures = attack(guest, manager, "open").figures("spy")
    readable, can_change = exposed_to(manager, guest.system.board.chip.cpu.protection == "mmu")

    # The constructor also comes upon the victim's code, where the secret of the registers is a constant.
    assert Found(figures["seen"]) & ~(Found.REGISTERS * (manager == "constructor")) == readable
    assert bool(figures["changed"] or figures["tampered"]) == can_change


@pytest.mark.parametrize("manager", MANAGERS)
def test_a_manager_reaches_nothing_of_a_sealed_component(guest, manager):
    run = attack(guest, manager, "sealed")
    figures = run.figures("spy")

    assert figures["seen"] == figures["changed"] == 0
    assert manager in run.faulted() and not figures.get("peeked")
    assert "dec2e7" not in "".join(run.lines).lower()
    if manager in ("capmgr", "chanmgr"):  # Given an address of its own to write to, it ends itself.
        assert any(line.startswith("patina: fault in sealed: abort") for line in run.lines)
    else:
        assert figures["tampered"] == 0


def test_interrupts_stay_off_no_longer_for_a_seal(guest):
    attack(guest, "timermgr", "sealed").check_masked_stretches()
