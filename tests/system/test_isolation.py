"""What an application cannot reach, tried from inside one, and what its image is not given."""

import re
import shutil
from pathlib import Path

import pytest

from patina_rtos.abi import ABI
from patina_rtos.compose import build_system
from patina_rtos.compose.linked import read_linked
from patina_rtos.script import load_system

HERE = Path(__file__).parent
READ, WRITE, EXECUTE = 1, 2, 3
CORE_DEVICES = [0xF800_0000, 0xF8F0_0100, 0xF8F0_0200, 0xF8F0_1000, 0xF8F0_2000]  # SLCR, GIC, timer, L2
VECTORS = [0, 0xFFFF_0000]

VAULT = """
[component.vault]
sources = ["vault.c"]
provides = ["vault.h"]
"""


@pytest.fixture
def folder(tmp_path):
    shutil.copy(HERE / "check.h", tmp_path)
    return shutil.copytree(HERE / "isolation", tmp_path / "project")


def build(folder, script, table=()):
    entries = ", ".join(map(hex, [*table, 0]))
    (folder / "table.c").write_text(
        f'#include "table.h"\nconst uint32_t table[TABLE_SIZE] = {{{entries}}};\n'
    )
    (folder / "system.toml").write_text(script)
    return build_system(load_system(folder / "system.toml", None), folder.parent / "out")


def linked_parts(image):
    return {name: read_linked(path) for name, path in image.parts.items()}


def segments(image):
    return {name: [(s.address, s.size) for s in part.segments] for name, part in linked_parts(image).items()}


def test_an_application_reaches_only_its_own_memory(boot, folder):
    script = f"""{VAULT}
        devices = ["uart1"]

        [component.warden]
        sources = ["warden.c", "table.c"]
        starts = ["intruder"]

        [component.intruder]
        sources = ["intruder.c"]
        uses = ["vault"]
    """
    image = build(folder, script)
    layout, parts = segments(image), linked_parts(image)
    own, board = parts.pop("intruder"), load_system(folder / "system.toml", None).board
    foreign = [segment.address for part in parts.values() for segment in part.segments]
    foreign += [board.devices[name].address for name in ("uart0", "uart1", "ttc0")] + CORE_DEVICES + VECTORS
    data, constant, code = (own.symbols[name] for name in ("own_data", "own_constant", "main"))

    forbidden = [address | access for address in foreign for access in (READ, WRITE, EXECUTE)]
    forbidden += [code & ~3 | WRITE, constant | WRITE, constant | EXECUTE, data | EXECUTE]
    allowed = [code & ~3 | READ, constant | READ, data | READ, data | WRITE]
    assert segments(build(folder, script, forbidden + allowed)) == layout

    run = boot(folder)
    assert run.said_by("warden") == [*(f"reached {a}" for a in allowed), f"tried {len(forbidden + allowed)}"]
    # Each was stopped at the very address, and not by something that went wrong later.
    faults = re.findall(r"^patina: fault in (\w+): .*?0x([0-9a-f]{8})", run.output, re.M)
    assert faults == [("intruder", f"{order & ~3:08x}") for order in forbidden]


def test_an_application_has_only_the_calls_that_it_may_make_and_does(boot, folder):
    script = f"""{VAULT}
        [component.prober]
        sources = ["prober.c", "table.c"]
        uses = ["vault.vault_count", "vault.vault_audit"]
    """
    everyone = build(folder, script).plan.grants
    given = [grant for grant in everyone if grant.holder == "prober"]
    assert {grant.kind for grant in given} <= {"INVOKE", "WIDE"}
    assert {grant.holder for grant in everyone if grant.kind == "DISPATCH"} == {"sched"}
    assert max(grant.slot for grant in everyone) < 1024, "the prober must try every slot that anyone has"

    functions = {grant.invokes[1] for grant in given}
    assert {"vault_count", "console_print"} <= functions
    assert not functions & {"vault_audit", "vault_open", "sched_thread_reserve", "procmgr_create"}

    build(folder, script, [ABI["SLOT_CLOCK"], ABI["SLOT_ABORT"], *(grant.slot for grant in given)])
    run = boot(folder)
    assert run.said_by("prober") == ["passed"]
    assert run.status == 0


@pytest.mark.parametrize(
    ("call", "managers"),
    [
        ("0", set()),
        ("patina_timer_create(&(patina_timer_t){0})", {"timermgr"}),
        ("patina_event_create(&(patina_event_t){0})", {"evtmgr"}),
        ("patina_channel_create(&(patina_channel_t){0}, NULL, 1, 1)", {"chanmgr"}),
    ],
)
def test_unused_managers_are_left_out(boot, folder, call, managers):
    (folder / "app.c").write_text(f"#include <patina.h>\nint main(void) {{ return {call}; }}\n")
    image = build(folder, '[component.app]\nsources = ["app.c"]\n')
    assert image.parts.keys() & {"timermgr", "evtmgr", "chanmgr"} == managers
    assert boot(folder).status == 0
