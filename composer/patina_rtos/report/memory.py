"""Where the board's RAM goes. The parts' totals and the padding add up to all that is taken."""

from collections import Counter
from dataclasses import dataclass

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

from patina_rtos.build import Image
from patina_rtos.build.abi import PAGE, SECTION, round_up
from patina_rtos.build.linked import read_linked


@dataclass(frozen=True)
class Use:
    """In bytes."""

    name: str
    code: int = 0  # with constants, and the copy of the data that a restart begins from
    data: int = 0
    tables: int = 0  # what the composer sizes from `limits`
    stacks: int = 0
    buffers: int = 0  # for its calls' arguments, and for DMA
    quota: int = 0
    total: int = 0


@dataclass(frozen=True)
class Memory:
    board: int
    used: int
    shared: int  # regions and rings that exist from boot
    padding: int  # to whole pages and sections
    parts: list[Use]


def _use(name: str, **sizes: int) -> Use:
    return Use(name, **sizes, total=sum(sizes.values()))


def _table_bytes(image: Image, name: str) -> int:
    """The variables of a part's plan that the linker kept. Each has a section named after it."""
    with image.parts[name].open("rb") as file:
        (names,) = (section for section in ELFFile(file).iter_sections() if section.name == ".strtab")
        kept: bytes = names.data()
    with (image.elf.parent / "work" / "plans" / f"{name}.o").open("rb") as file:
        return sum(
            section["sh_size"]
            for section in ELFFile(file).iter_sections()
            if section["sh_flags"] & SH_FLAGS.SHF_WRITE and section["sh_size"]
            if section.name.rpartition(".")[2].encode() + b"\0" in kept
        )


def _component(image: Image, name: str, buffers: int) -> Use:
    layout, segments = image.plan.layout, read_linked(image.parts[name]).segments
    stacks = (layout.home_stacks[name], layout.visitor_stacks[name])
    writable = segments[-1].size * (name != "constructor")
    tables = _table_bytes(image, name)
    return _use(
        name,
        code=sum(len(segment.contents) for segment in segments),
        data=writable - tables,
        tables=tables,
        stacks=sum(area.count * area.pages for area in stacks) * PAGE,
        buffers=buffers,
        quota=layout.quota(name) * PAGE if name in layout.graph.clients_of("capmgr") else 0,
    )


def memory_of(image: Image) -> Memory:
    placement, layout = image.plan, image.plan.layout
    graph, board = layout.graph, layout.graph.system.board
    buffers: Counter[str] = Counter()
    for (client, _), area in layout.slots.items():
        buffers[client] += area.pages * PAGE
    for device, area in layout.dma.items():
        buffers[dict(graph.devices)[device]] += area.pages * PAGE

    kernel, objects = (
        read_linked(image.parts["kernel"]).segments,
        round_up(placement.untyped_bytes(), SECTION),
    )
    code = sum(len(segment.contents) for segment in kernel)
    parts = [
        *(_component(image, name, buffers[name]) for name in (*graph.system.components, *graph.parts)),
        _use("kernel", code=code, data=sum(segment.size for segment in kernel) - code, tables=objects),
    ]
    image_end = round_up(placement.image_start + len(placement.image), SECTION)
    used = image_end - board.ram_base + objects + board.ram_end - layout.ram_start
    shared = layout.pool_pages * PAGE - sum(part.quota for part in parts)
    padding = used - shared - sum(part.total for part in parts)
    return Memory(board.ram_end - board.ram_base, used, shared, padding, parts)
