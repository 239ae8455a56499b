"""A fault in timermgr, evtmgr or chanmgr stops that manager alone."""

import pytest

from patina_rtos.build.stubs import ENTRY_PREFIX

UNDEFINED_INSTRUCTION = (0xE7F000F0).to_bytes(4, "little")
TRAPPED = {"timermgr": "timermgr_free", "evtmgr": "evtmgr_signal_destroy", "chanmgr": "chanmgr_destroy"}


@pytest.fixture(scope="module")
def guest(build):
    return build("managers")


def image_with_trap(guest, manager):
    part, image = guest.parts[manager], bytearray(guest.image.elf.read_bytes())
    at = image.index(part.code) + part.functions[ENTRY_PREFIX + TRAPPED[manager]] - part.code_address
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
    assert run.said("user") == [*answers, "waiter reset" if broken == "evtmgr" else "waiter works", *answers]
    assert run.said("consumer") == ["80 messages"]
    assert run.said("bystander") == ["20 steps on time"]
    run.check_masked_stretches()
