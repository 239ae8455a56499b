"""From the graph to the image. Addresses do not depend on sizes, so each part is linked once."""

from patina_rtos.compose.abi import SECTION
from patina_rtos.compose.cdata import CFile, Value
from patina_rtos.compose.fit import DoesNotFit, Measured, blame_largest, ram_excess
from patina_rtos.compose.kernel_plan import add_kernel_plan
from patina_rtos.compose.layout import EXECUTE, READ, WRITE
from patina_rtos.compose.linked import THREAD_ENTRY, Linked, Starts
from patina_rtos.compose.linker import Linker
from patina_rtos.compose.manager_plans import component_plan
from patina_rtos.compose.mmu.constructor_plan import PagedPlacement
from patina_rtos.compose.mmu.layout import PagedLayout
from patina_rtos.regions import round_up


def _check_fit(measured: Measured, *otherwise: str) -> None:
    """`otherwise`: what else is too large, to be said if RAM is enough."""
    for message in (*ram_excess(measured, "memory quotas, stacks, tables and code"), *otherwise):
        raise DoesNotFit(measured, blame_largest(measured.layout.graph, message))


def _components(linker: Linker, layout: PagedLayout) -> dict[str, Linked]:
    """The constructor is linked with an empty plan here, to learn where its entries will be."""
    empty = CFile("constructor/plan.h")
    empty.define("const struct constructor_plan constructor_plan", {"table_span": 1})
    plans = {n: empty if n == "constructor" else component_plan(layout, n) for n in layout.graph.numbers}
    linked = linker.link("components", plans, layout.starts, probes={"constructor"})
    for name in (name for name, part in linked.items() if part.size > layout.spans[name]):
        message = f"the `limits` of all components together are too much for {name}'s tables"
        _check_fit(Measured.applications_only(layout, layout.least_totals()), message)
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
    return {
        "image": [placement.image_start, image_end],
        "untyped": [untyped_start, untyped_end],
        "ram": [layout.take_ram(0), layout.board.ram_end],
        "constructor_mappings": [[area.address, area.physical, area.bytes, access] for area, access in areas],
        "constructor_entry": constructor.symbols[THREAD_ENTRY],
        "constructor_stack": stack.stack(),
        "constructor_slot_count": placement.slot_counts["constructor"],
    }


def place(linker: Linker) -> tuple[PagedPlacement, int, bytes]:
    """Also gives the image's address and its bytes."""
    layout = PagedLayout(linker.graph)
    if not layout.is_addressable:
        message = "static data and stacks need more addresses than there are"
        _check_fit(Measured.applications_only(layout, layout.least_totals()), message)
    placement, base = PagedPlacement(layout, _components(linker, layout)), layout.board.ram_base
    constructor = linker.link("constructor", {"constructor": placement.plan()}, layout.starts)["constructor"]
    plan = add_kernel_plan(CFile("plan.h"), layout.graph, _memory_plan(placement, constructor))
    kernel = linker.link("kernel", {"kernel": plan}, {"kernel": Starts(base)})["kernel"]
    _check_fit(Measured.whole(placement, {n: linker.part(n) for n in ("kernel", *layout.graph.numbers)}))

    flat = bytearray(placement.image_start - base)
    for segment in kernel.segments:
        flat[segment.address - base : segment.address - base + len(segment.contents)] = segment.contents
    return placement, base, bytes(flat + placement.image)
