"""The first and last byte of every kind of region, and one byte beyond each, tried from inside."""

import itertools
import shutil
from pathlib import Path

import pytest

from patina_rtos.compose import build_system
from patina_rtos.script import load_system

HERE = Path(__file__).parent
ZERO, PAGE, SHARED_PAGE, HEAP, THREAD_STACK = range(5)
READ, WRITE, REWRITE = 1, 2, 3


def build(folder, board, table):
    entries = "".join(f"{{{offset % 2**32:#x}, {anchor}, {access}}}, " for anchor, offset, access in table)
    source = f'#include "table.h"\nconst struct touch table[TABLE_SIZE] = {{{entries}{{0}}}};\n'
    (folder / "table.c").write_text(source)
    return build_system(load_system(folder / "system.toml", board), folder / "build")


def spans_of(layout):
    """What the toucher may read, what it may also write, and all that is somebody else's."""
    timer = layout.board.devices["timer0"]
    readable = {layout.code["toucher"], layout.regions["news"]}
    writable = {
        layout.data["toucher"],
        *layout.home_stacks["toucher"].pieces,
        *layout.visitor_stacks["toucher"].pieces,
        *(area.pieces[0] for pair, area in layout.slots.items() if "toucher" in pair),
        layout.regions["notes"],
        layout.rings["ring"],
        range(timer.address, timer.address + timer.size),
    }
    everything = {
        *layout.code.values(),
        *layout.data.values(),
        *layout.images.values(),
        *(area.pieces[0] for area in layout.slots.values()),
        *(area.pieces[0] for area in layout.visitor_stacks.values() if area.pieces),
    }
    return readable, writable, everything - readable - writable


def touches(layout):
    """Each with whether it must succeed."""
    readable, writable, foreign = spans_of(layout)
    for one, other in itertools.combinations(readable | writable | foreign, 2):
        assert one.stop <= other.start or other.stop <= one.start

    def in_order(spans):
        return sorted(spans, key=lambda span: span.start)

    for span in in_order(readable | writable):
        for address in (span.start - 1, span.start, span.stop - 1, span.stop):
            may_write = any(address in own for own in writable)
            yield (ZERO, address, READ), may_write or any(address in own for own in readable)
            yield (ZERO, address, REWRITE if may_write else WRITE), may_write
    for span in in_order(foreign):
        yield from (((ZERO, address, READ), False) for address in (span.start, span.stop - 1))
    for anchor, pages in {PAGE: 1, SHARED_PAGE: 1, HEAP: 1, THREAD_STACK: 2}.items():
        size = pages * layout.board.page_size
        yield from (((anchor, offset, REWRITE), True) for offset in (0, size - 1))
        yield from (((anchor, offset, access), False) for offset in (-1, size) for access in (READ, WRITE))


@pytest.mark.parametrize("board", ["qemu-mps2", "qemu-mps2-64k"])
def test_each_region_ends_where_it_should(boot, tmp_path, board):
    folder = shutil.copytree(HERE / "edges", tmp_path / "mpu/edges")
    (tmp_path / "system").symlink_to(HERE.parent / "system")
    planned = list(touches(build(folder, board, []).plan.layout))
    image = build(folder, board, [touch for touch, _ in planned])
    assert list(touches(image.plan.layout)) == planned

    status, lines = boot(image)

    said = [line.removeprefix("[warden] ") for line in lines if line.startswith("[")]
    assert list(zip(planned, said, strict=True)) == [
        (each, "reached" if each[1] else "stopped") for each in planned
    ]
    assert status == 0
    # Each was stopped at that very byte.
    faults = [line for line in lines if line.startswith("patina: fault in ")]
    for fault, (anchor, address, _) in zip(
        faults, (touch for touch, works in planned if not works), strict=True
    ):
        assert "in toucher: " in fault and (anchor != ZERO or f"{address % 2**32:#010x}" in fault)
