"""Where the board's memory goes. The parts' totals and the padding add up to all that is taken."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

from patina_rtos.compose import Image
from patina_rtos.compose.fit import Measured
from patina_rtos.compose.layout import Layout
from patina_rtos.compose.linked import read_linked
from patina_rtos.compose.placement import Totals
from patina_rtos.script.claims import claims_of


@dataclass(frozen=True)
class Use:
    """In bytes."""

    name: str
    code: int = 0  # with constants, and the copy of the data that a restart begins from
    data: int = 0
    tables: int = 0  # what the composer sizes from `limits`
    stacks: int = 0
    buffers: int = 0  # for its calls' arguments, for DMA, and for a slot's code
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
    over: int  # what the board lacks of RAM
    flash_over: int
    complete: bool  # False: too large to link, so the system's own code and tables are missing


def _table_bytes(part: Path, out: Path) -> int:
    """The variables of a part's plan that the linker kept. Each has a section named after it."""
    with part.open("rb") as file:
        (names,) = (section for section in ELFFile(file).iter_sections() if section.name == ".strtab")
        kept: bytes = names.data()
    with (out / "work" / "plans" / f"{part.stem}.o").open("rb") as file:
        return sum(
            section["sh_size"]
            for section in ELFFile(file).iter_sections()
            if section["sh_flags"] & SH_FLAGS.SHF_WRITE and section["sh_size"]
            if section.name.rpartition(".")[2].encode() + b"\0" in kept
        )


def _stack_bytes(layout: Layout) -> Counter[str]:
    """A stack that managers take turns on counts for the first of them."""
    sizes = Counter[str]()
    stacks = [*layout.home_stacks.items(), *layout.visitor_stacks.items()]
    for stack, name in {piece: name for name, area in reversed(stacks) for piece in area.pieces}.items():
        sizes[name] += len(stack)
    return sizes


def _linked(measured: Measured, name: str, out: Path) -> Use:
    if name not in measured.parts:
        return Use(name)
    segments = read_linked(measured.parts[name]).segments
    has_flash = measured.layout.board.flash_end > 0
    has_data = name != "constructor" or has_flash
    tables = _table_bytes(measured.parts[name], out) if measured.plan else 0
    code = sum(len(segment.contents) for segment in segments)
    if name == "kernel" and not has_flash:  # Its data is used where it was loaded, and has no copy.
        return Use(name, code=code, data=sum(segment.size for segment in segments) - code)
    return Use(name, code=code, data=segments[-1].size * has_data - tables, tables=tables)


def _with_claims(measured: Measured) -> tuple[Totals, Counter[str]]:
    """Memory that no code asks for is not laid out, but a script may not promise more than the board has.

    If that is what the system was refused for, such memory counts. Also gives the quotas among it.
    """
    graph, board, totals = measured.layout.graph, measured.layout.board, measured.totals
    claims = list(claims_of(graph.system))
    if sum(claim.size for claim in claims) <= max(totals.ram, board.ram_size):
        return totals, Counter()
    idle = graph.applications.keys() - graph.clients_of("capmgr")
    quotas = Counter({name: graph.system.components[name].memory for name in idle})
    shared = max(totals.shared, sum(claim.size for claim in claims if claim.key[0] != "component"))
    return replace(totals, ram=totals.ram + quotas.total() + shared - totals.shared, shared=shared), quotas


def memory_of(image: Image) -> Memory:
    return memory_taken(Measured.whole(image.plan, image.parts), image.elf.parent)


def memory_taken(measured: Measured, out: Path) -> Memory:
    layout, (totals, idle_quotas) = measured.layout, _with_claims(measured)
    graph, board = layout.graph, layout.board
    stacks, buffers = _stack_bytes(layout), Counter[str]()
    for (client, _), area in layout.slots.items():
        buffers[client] += area.bytes
    for device, area in layout.dma.items():
        buffers[dict(graph.devices)[device]] += area.bytes

    parts = []
    for name in (*graph.system.components, *graph.parts, "kernel"):
        use = _linked(measured, name, out)
        tables = use.tables + totals.kernel_objects * (name == "kernel")
        quota = layout.pool_bytes(name) if name in graph.clients_of("capmgr") else idle_quotas[name]
        quota += len(layout.own_pages.get(name, ()))
        if banks := layout.banks.get(name):  # Its room counts, whatever is in it now.
            use = replace(use, data=graph.system.slots[name].data)
            buffers[name] += banks.code.bytes + banks.spare.bytes
        total = use.code * (not totals.flash) + use.data + tables + stacks[name] + buffers[name] + quota
        parts.append(
            replace(use, tables=tables, stacks=stacks[name], buffers=buffers[name], quota=quota, total=total)
        )
    ram, flash = board.ram_size, board.flash_end - board.flash_base
    return Memory(
        board=ram,
        used=totals.ram,
        shared=totals.shared,
        padding=totals.ram - totals.shared - sum(part.total for part in parts),
        flash=flash,
        flash_used=totals.flash,
        flash_padding=totals.flash and totals.flash - sum(part.code for part in parts),
        parts=parts,
        over=max(totals.ram - ram, 0),
        flash_over=max(totals.flash - flash, 0),
        complete=measured.plan is not None,
    )
