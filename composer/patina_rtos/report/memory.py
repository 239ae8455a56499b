"""Where the board's memory goes. The parts' totals and the padding add up to all that is taken."""

from collections import Counter
from dataclasses import dataclass, replace

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

from patina_rtos.build import Image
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
    total: int = 0  # of RAM, which holds the code only on a board without flash


@dataclass(frozen=True)
class Memory:
    board: int
    used: int
    shared: int  # regions and rings that exist from boot
    padding: int  # to whole pages and sections, or to what the MPU can cover
    flash: int
    flash_used: int
    flash_padding: int
    parts: list[Use]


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


def _stack_bytes(image: Image) -> Counter[str]:
    """A stack that managers take turns on counts for the first of them."""
    layout, sizes = image.plan.layout, Counter[str]()
    stacks = [*layout.home_stacks.items(), *layout.visitor_stacks.items()]
    for stack, name in {piece: name for name, area in reversed(stacks) for piece in area.pieces}.items():
        sizes[name] += len(stack)
    return sizes


def _linked(image: Image, name: str) -> Use:
    segments = read_linked(image.parts[name]).segments
    has_flash = image.plan.layout.board.flash_end > 0
    has_data = name != "constructor" or has_flash
    tables = _table_bytes(image, name)
    code = sum(len(segment.contents) for segment in segments)
    if name == "kernel" and not has_flash:  # Its data is used where it was loaded, and has no copy.
        return Use(name, code=code, data=sum(segment.size for segment in segments) - code)
    return Use(name, code=code, data=segments[-1].size * has_data - tables, tables=tables)


def memory_of(image: Image) -> Memory:
    layout, totals = image.plan.layout, image.plan.totals()
    graph, board = layout.graph, layout.board
    stacks, buffers = _stack_bytes(image), Counter[str]()
    for (client, _), area in layout.slots.items():
        buffers[client] += area.bytes
    for device, area in layout.dma.items():
        buffers[dict(graph.devices)[device]] += area.bytes

    parts = []
    for name in (*graph.system.components, *graph.parts, "kernel"):
        use = _linked(image, name)
        tables = use.tables + totals.kernel_objects * (name == "kernel")
        quota = layout.pool_bytes(name) if name in graph.clients_of("capmgr") else 0
        total = use.code * (not totals.flash) + use.data + tables + stacks[name] + buffers[name] + quota
        parts.append(
            replace(use, tables=tables, stacks=stacks[name], buffers=buffers[name], quota=quota, total=total)
        )
    return Memory(
        board=board.ram_end - board.ram_base,
        used=totals.ram,
        shared=totals.shared,
        padding=totals.ram - totals.shared - sum(part.total for part in parts),
        flash=board.flash_end - board.flash_base,
        flash_used=totals.flash,
        flash_padding=totals.flash and totals.flash - sum(part.code for part in parts),
        parts=parts,
    )
