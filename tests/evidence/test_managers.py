"""A fault in timermgr, evtmgr or chanmgr stops that manager alone. One in a vital part halts all."""

import pytest

from patina_rtos.compose.stubs import ENTRY_PREFIX

UNDEFINED_INSTRUCTION = (0xE7F000F0).to_bytes(4, "little")
TRAPPED = {"timermgr": "timermgr_free", "evtmgr": "evtmgr_signal_destroy", "chanmgr": "chanmgr_destroy"}
VITAL = {
    "sched": "sched_thread_sleep",
    "capmgr": "capmgr_alloc_stack",
    "console": "console_print",
    "procmgr": "procmgr_exit",
}


@pytest.fixture(scope="module")
def guest(build):
    return build("managers")


def image_with_trap(guest, manager):
    part, image = guest.parts[manager], bytearray(guest.image.elf.read_bytes())
    entry = part.functions[ENTRY_PREFIX + (TRAPPED | VITAL)[manager]]
    at = image.index(part.code) + entry - part.code_address
    image[at : at + len(UNDEFINED_INSTRUCTION)] = UNDEFINED_INSTRUCTION
    copy = guest.folder / f"{manager}.elf"
    copy.write_bytes(image)
    return copy


@pytest.mark.parametrize("broken", [None, *TRAPPED])
def test_the_rest_keeps_running(guest, broken):
    run = guest.boot(broken and image_with_trap(guest, broken))
    run.check_status()

    assert run.faulted() == ([broken] if broken else [])
    answers = [f"{manager} {'reset' if manager == broken else 'works'}" for manager in TRAPPED]
    assert run.said("user") == [*answers, "waiter works", *answers]
    assert run.said("consumer") == ["80 messages"]
    assert run.said("bystander") == ["20 steps on time"]
    run.check_masked_stretches()


@pytest.mark.parametrize("broken", VITAL)
def test_a_fault_in_a_vital_part_is_reported_and_halts(guest, broken):
    run = guest.boot(image_with_trap(guest, broken))

    entry = guest.parts[broken].functions[ENTRY_PREFIX + VITAL[broken]]
    assert run.lines[-4:] == [
        f"patina: fault in {broken}: undefined instruction or trap at {entry:#010x}",
        f"patina:   trace {broken} at {entry:#010x}",
        "patina:   the system cannot go on without this part",
        "patina: system ended with status 139",
    ]
    assert run.status == 139
