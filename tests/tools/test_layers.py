"""tools/layers.py finds each kind of fault that is put into a copy of the sources."""

import runpy
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FAULTS = {
    "kernel/panic.c": (
        "#include <sched/scheduler.h>",
        "kernel/panic.c includes components/sched/scheduler.h",
    ),
    "lib/base/compiler.h": ("#include <runtime/runtime.h>", "include each other in a circle"),
    "packages/leds/leds.c": ("#include <sched/sched.h>", "leds.c includes interfaces/sched/sched.h"),
    "components/console/console.c": ("#include <capmgr/manager.h>", "includes components/capmgr/manager.h"),
    "kernel/fault.c": ("int tell_procmgr;", "names the manager procmgr"),
    "composer/patina_rtos/units.py": ("import patina_rtos.tables", "import each other in a circle"),
    "composer/patina_rtos/review.py": ("import patina_rtos.qemu", "is in the core, and imports the tool"),
    "composer/patina_rtos/model.py": ('DEFAULT = "uart"', "names the package uart"),
    "composer/patina_rtos/cpus.py": ("IS_MPS2 = False", "names the chip MPS2"),
    "composer/patina_rtos/files.py": ('CALL = "evtmgr_add"', "names the optional manager evtmgr"),
}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    copy = tmp_path_factory.mktemp("layers")
    for top in ("interfaces", "lib", "chips", "kernel", "components", "packages", "composer"):
        shutil.copytree(ROOT / top, copy / top)
    for name, (line, _) in FAULTS.items():
        with (copy / name).open("a") as file:
            file.write(f"{line}\n")
    return runpy.run_path(ROOT / "tools/layers.py")["faults"](copy)


@pytest.mark.parametrize("name", FAULTS)
def test_fault_is_found(found, name):
    assert any(FAULTS[name][1] in line for line in found), found
