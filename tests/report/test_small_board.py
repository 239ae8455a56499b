"""The report on a chip with flash and an MPU."""

import re
import subprocess
from pathlib import Path

import pytest

from patina_rtos import qemu
from patina_rtos.board import load_board
from patina_rtos.report.quantities import size

NODE = Path(__file__).parents[2] / "composition" / "sensor-node"
SMALL = "qemu-mps2-64k"


@pytest.fixture(scope="module", params=["qemu-mps2", SMALL])
def node(request, report):
    return report(NODE, "--board", request.param)


def test_ram_and_flash_are_those_of_the_image(node):
    memory, board = node.data["memory"], load_board(node.data["board"])
    assert (memory["board"], memory["flash"]) == (
        board.ram_end - board.ram_base,
        board.flash_end - board.flash_base,
    )
    assert memory["flash_used"] == (node.folder / "system.bin").stat().st_size
    assert 0 < memory["padding"] < memory["used"] / 4
    assert 0 < memory["flash_padding"] < memory["flash_used"] / 4
    for part in memory["parts"]:
        command = ["arm-none-eabi-size", node.folder / "parts" / f"{part['name']}.elf"]
        text, data, zeros = map(int, subprocess.check_output(command).splitlines()[1].split()[:3])
        # That tool leaves out the gaps between sections, and counts thread-local variables as static.
        assert part["code"] == pytest.approx(text + data, abs=64), part["name"]
        assert part["data"] + part["tables"] == pytest.approx(data + zeros, abs=160), part["name"]


def test_the_page_shows_both_against_the_board(node):
    memory, page = node.data["memory"], (node.folder / "report.html").read_text(encoding="utf-8")
    rows = [re.findall(r"[\d.]+ \w*B", row) for row in page.split('id="banks"')[1].split("<tr>")[2:4]]
    keys = [("used", "padding", "board"), ("flash_used", "flash_padding", "flash")]
    for row, names in zip(rows, keys, strict=True):
        used, padding, whole = (memory[name] for name in names)
        assert row == [size(amount) for amount in (used, padding, whole - used, whole)]


def test_authority(node):
    def reach(name):
        return {area["what"]: area["access"] for area in node.part(name)["memory"]}

    assert [device["name"] for device in node.part("leds")["devices"]] == ["leds"]
    assert node.part("counter")["devices"] == []
    assert reach("sampler")["the ring of channel samples"] == "write"
    assert "the ring of channel samples" not in reach("counter")
    assert ("what chanmgr left on stacks that both use" in reach("evtmgr")) == (node.data["board"] == SMALL)
    assert not any("left on stacks" in what for what in reach("sampler"))


def test_every_stack_is_proven_to_fit(node):
    assert {stack["verdict"] for stack in node.data["stacks"]} == {"fits"}


FILLER = """
#include <patina.h>

__attribute__((noipa)) static void fill(void)
{
    volatile char bytes[BYTES];
    for (int turn = 0; turn < 100000; turn++)
        bytes[0] = 0;
}

int main(void)
{
    fill();
    return 0;
}
"""
TICKER = """
#include <patina.h>

int main(void)
{
    for (int tick = 1; tick < 50; tick++)
        patina_thread_sleep_until(tick * PATINA_US(20));
    return 0;
}
"""


def test_the_verdict_leaves_room_for_an_interrupt_at_the_deepest_point(tmp_path, write, report):
    def fill(count):
        script = f'[system]\nboard = "{SMALL}"\nexit_with = "app"\n'
        script += f'[component.app]\nsources = ["app.c"]\ndefines = {{ BYTES = {count} }}\n'
        script += '[component.ticker]\nsources = ["ticker.c"]\npriority = 20\n'
        reported = report(write(tmp_path, {"system.toml": script, "app.c": FILLER, "ticker.c": TICKER}))
        status = qemu.boot(reported.folder / "system.elf", load_board(SMALL), on_line=print, timeout=60)
        return reported.stacks("app")["main"], status

    stack, _ = fill(800)
    most = 800 + (stack["available"] - stack["depth"]) // 8 * 8
    assert [(stack["verdict"], status) for stack, status in map(fill, (most, most + 16))] == [
        ("fits", 0),
        ("overflows", 139),
    ]
