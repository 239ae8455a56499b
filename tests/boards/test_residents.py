"""Resident managers lie in every address space. The CPU's own translation must still keep all parts apart."""

import re
import subprocess

import pytest

from patina_rtos.board import load_board
from patina_rtos.compose import build_system
from patina_rtos.paths import SOURCE_ROOT
from patina_rtos.script import load_system

SCRIPT = SOURCE_ROOT / "composition/pipeline"
#: A place in each that the system comes to.
STOPS = {
    "monitor": "main",
    "thermometer": "main",
    "sched": "patina_entry_sched_forward",
    "timermgr": "patina_entry_timermgr_create",
    "evtmgr": "patina_entry_evtmgr_handler_create",
    "chanmgr": "patina_entry_chanmgr_open",
    "capmgr": "patina_entry_patina_runtime_init",
    "console": "patina_entry_console_print",
    "procmgr": "patina_runtime_thread_entry",
}


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    return build_system(load_system(SCRIPT), tmp_path_factory.mktemp("residents"))


def private_addresses(image, part):
    """The first and the last word of its code, its constants, its data and each of its stacks."""
    layout = image.plan.layout
    spans = [range(s.address, s.address + s.size) for s in image.plan.linked[part].segments if s.size]
    spans += [*layout.visitor_stacks[part].pieces, *layout.home_stacks[part].pieces]
    return [address for span in spans for address in (span[0], span[-1] & ~3)]


@pytest.mark.parametrize("part", STOPS)
def test_a_part_reaches_its_own_memory_and_no_other(image, stopped, part):
    assert set(image.plan.layout.residents) == {"sched", "timermgr", "evtmgr"}
    with stopped(image, load_board()) as machine:
        machine.run_to(machine.address(part, STOPS[part]))
        reached = {
            owner: {not machine.ask(f"m{at:x},4").startswith("E") for at in private_addresses(image, owner)}
            for owner in STOPS
        }
    assert reached == {owner: {owner == part} for owner in STOPS}


def test_the_predictor_is_flushed_as_the_script_says(tmp_path):
    def flushes(policy):
        """By the path of the kernel that holds one."""
        built = build_system(load_system(SCRIPT, overrides=[f"system.flush_predictor={policy}"]), tmp_path)
        listing = subprocess.check_output(["arm-none-eabi-objdump", "-d", built.parts["kernel"]], text=True)
        paths = re.findall(r"<(path_\w+|frame_restore|scheduler_enter)>:\n(.*?)\n\n", listing, re.DOTALL)
        return {name for name, code in paths if "cr7, cr5, {6}" in code}

    between_spaces = {"path_invoke", "path_invoke_wide", "path_invoke_past_gate"}
    between_spaces |= {"path_from_server", "path_from_resident", "path_dispatch", "frame_restore"}
    into_residents = {"path_resident", "path_resident_wide", "path_resident_past_gate"}
    assert flushes("never") == set()
    assert flushes("applications") == between_spaces
    assert flushes("always") == between_spaces | into_residents | {"path_scheduler", "scheduler_enter"}
