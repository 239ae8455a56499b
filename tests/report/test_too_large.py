import re

import pytest

from patina_rtos.cli import main
from patina_rtos.report.quantities import size

SMALL = "qemu-mps2-64k"
APP = """
#include <stdlib.h>
volatile char variables[DATA];
const volatile int index_;
const char constants[CONSTANTS] = {1};
int main(void) { return variables[0] + constants[index_] + (ALLOCATES && !malloc(8)); }
"""


def project(write, folder, keys="", data=1, constants=1, allocates=True):
    defines = f"DATA = {data}, CONSTANTS = {constants}, ALLOCATES = {int(allocates)}"
    script = f'[component.app]\nsources = ["app.c"]\ndefines = {{ {defines} }}\n{keys}\n'
    return write(folder, {"system.toml": script, "app.c": APP})


#: The board, the project, and the column that must hold at least so much.
CASES = {
    "variables": (SMALL, {"data": 80_000}, "data", 80_000),
    "constants": (SMALL, {"constants": 600_000}, "code", 600_000),
    "stack": (SMALL, {"keys": 'stack = "80K"'}, "stacks", 80 << 10),
    "quota": (SMALL, {"keys": 'memory = "100K"'}, "quota", 100 << 10),
    "idle quota": (SMALL, {"keys": 'memory = "100K"', "allocates": False}, "quota", 100 << 10),
    "vast quota": (SMALL, {"keys": 'memory = "4G"'}, "quota", 4 << 30),
    "paged variables": ("qemu-zynq", {"data": 1023 << 20}, "data", 1023 << 20),
    "paged quota, late": ("qemu-zynq", {"keys": 'memory = "1021M"'}, "quota", 1021 << 20),
    "paged quota, early": ("qemu-zynq", {"keys": 'memory = "3G"'}, "quota", 3 << 30),
    "beyond all addresses": ("qemu-zynq", {"data": 2000 << 20}, "data", 2000 << 20),
}


@pytest.mark.parametrize("case", CASES)
def test_the_report_shows_where_the_memory_goes(tmp_path, write, report, case):
    board, keys, column, least = CASES[case]
    reported = report(project(write, tmp_path, **keys), "--board", board)
    data, memory = reported.data, reported.data["memory"]
    assert (reported.status, data["passed"], data["verdict"]) == (1, False, "failed")
    assert (data["findings"][0]["severity"], data["findings"][0]["section"]) == ("error", "memory")
    assert re.search(r"system.toml:\d: error: ", reported.errors)
    assert list(reported.folder.glob("system.*")) == []

    assert least <= memory["parts"][0][column] < 1.3 * least
    assert memory["padding"] >= 0 and memory["flash_padding"] >= 0
    over = memory["flash_over"] if column == "code" else memory["over"]
    used, whole = ("flash_used", "flash") if column == "code" else ("used", "board")
    assert over == memory[used] - memory[whole] > 0
    assert f"{size(over)} over" in (reported.folder / "report.html").read_text(encoding="utf-8")
    assert memory["complete"] == bool(data["stacks"]) == (case not in ("vast quota", "beyond all addresses"))


def test_the_excess_is_what_must_go(tmp_path, write, report):
    over = report(project(write, tmp_path, data=1023 << 20)).data["memory"]["over"]
    statuses = [
        main(["build", str(project(write, tmp_path, data=(1023 << 20) - cut))]) for cut in (over - 4096, over)
    ]
    assert statuses == [2, 0]


def test_build_points_to_the_report_and_no_old_image_stays(tmp_path, write, capsys):
    def patina(command, **keys):
        return main([command, str(project(write, tmp_path, **keys)), "--board", SMALL])

    assert patina("build") == 0 and (tmp_path / "build" / SMALL / "system.hex").exists()
    assert patina("report", data=80_000) == 1
    assert list((tmp_path / "build" / SMALL).glob("system.*")) == []
    for keys in ({"data": 80_000}, {"keys": 'memory = "100K"'}):
        assert patina("build", **keys) == 2
        assert capsys.readouterr().err.endswith("`patina report` shows where the memory goes\n")


def test_another_mistake_leaves_nothing_to_report_on(tmp_path, write, report):
    reported = report(project(write, tmp_path, 'memory = "3G"\nuses = ["nobody"]'))
    assert reported.status == 2 and "is 3G" in reported.errors and "patina report" not in reported.errors
