"""From the graph to the image. Addresses do not depend on sizes, so each part is linked once."""

from patina_rtos.build.abi import SECTION
from patina_rtos.build.cdata import CFile, Value
from patina_rtos.build.kernel_plan import add_kernel_plan
from patina_rtos.build.layout import EXECUTE, READ, WRITE, out_of_memory
from patina_rtos.build.linked import THREAD_ENTRY, Linked, Starts
from patina_rtos.build.linker import Linker
from patina_rtos.build.manager_plans import component_plan
from patina_rtos.build.mmu.constructor_plan import PagedPlacement
from patina_rtos.build.mmu.layout import PagedLayout
from patina_rtos.regions import round_up


def _components(linker: Linker, layout: PagedLayout) -> dict[str, Linked]:
    """The constructor is linked with an empty plan here, to learn where its entries will be."""
    empty = CFile("constructor/plan.h")
    empty.define("const struct constructor_plan constructor_plan", {"table_span": 1})
    plans = {n: empty if n == "constructor" else component_plan(layout, n) for n in layout.graph.numbers}
    linked = linker.link("components", plans, layout.starts, probes={"constructor"})
    for name in (name for name, part in linked.items() if part.size > layout.spans[name]):
        out_of_memory(
            layout.graph, f"the `limits` of all components together are too much for {name}'s tables"
        )
    return linked


def _memory_plan(placement: PagedPlacement, constructor: Linked) -> dict[str, Value]:
    """Completes the image with the constructor, which has no writable memory but its stack."""
    layout, stack = placement.layout, placement.layout.home_stacks["constructor"]
    code, constants, _ = constructor.segments
    areas = [
        (placement.append(code), READ | EXECUTE),
        (placement.append(constants), READ),
        (stack, READ | WRITE),
    ]

    image_end = placement.image_start + len(placement.image)
    untyped_start = round_up(image_end, SECTION)
    untyped_end = untyped_start + round_up(placement.untyped_bytes(), SECTION)
    if untyped_end > layout.ram_start:
        layout.refuse_size()
    return {
        "image": [placement.image_start, image_end],
        "untyped": [untyped_start, untyped_end],
        "ram": [layout.ram_start, layout.board.ram_end],
        "constructor_mappings": [[area.address, area.physical, area.bytes, access] for area, access in areas],
        "constructor_entry": constructor.symbols[THREAD_ENTRY],
        "constructor_stack": stack.stack(),
        "constructor_slot_count": placement.slot_counts["constructor"],
    }


def place(linker: Linker) -> tuple[PagedPlacement, int, bytes]:
    """Also gives the image's address and its bytes."""
    layout = PagedLayout(linker.graph)
    placement, base = PagedPlacement(layout, _components(linker, layout)), layout.board.ram_base
    constructor = linker.link("constructor", {"constructor": placement.plan()}, layout.starts)["constructor"]
    plan = add_kernel_plan(CFile("plan.h"), layout.graph, _memory_plan(placement, constructor))
    kernel = linker.link("kernel", {"kernel": plan}, {"kernel": Starts(base)})["kernel"]

    flat = bytearray(placement.image_start - base)
    for segment in kernel.segments:
        flat[segment.address - base : segment.address - base + len(segment.contents)] = segment.contents
    return placement, base, bytes(flat + placement.image)
