"""From the graph to the image. Addresses do not depend on sizes, so each part is linked once."""

from patina_rtos.abi import SECTION
from patina_rtos.compose.cdata import Array, CFile, Value
from patina_rtos.compose.entries import THREAD_ENTRY
from patina_rtos.compose.fit import DoesNotFit, Measured, blame_largest, ram_excess
from patina_rtos.compose.kernel_plan import add_kernel_plan
from patina_rtos.compose.layout import EXECUTE, READ, WRITE
from patina_rtos.compose.linked import Linked, Starts
from patina_rtos.compose.linker import Linker
from patina_rtos.compose.mmu.layout import PagedLayout
from patina_rtos.compose.mmu.placement import PagedPlacement, RootPlanner
from patina_rtos.compose.planning import planner_of
from patina_rtos.compose.runtime_plan import component_plan
from patina_rtos.managers import ROOT
from patina_rtos.regions import round_up


def _check_fit(measured: Measured, *otherwise: str) -> None:
    """`otherwise`: what else is too large, to be said if RAM is enough."""
    for message in (*ram_excess(measured, "memory quotas, stacks, tables and code"), *otherwise):
        raise DoesNotFit(measured, blame_largest(measured.layout.graph, message))


def _components(linker: Linker, layout: PagedLayout) -> dict[str, Linked]:
    """The root domain is linked with an empty plan here, to learn where its entries will be."""
    plans = {n: component_plan(layout, n) for n in layout.graph.numbers}
    linked = linker.link("components", plans, layout.starts, probes={ROOT})
    for name in (name for name, part in linked.items() if part.size > layout.spans[name]):
        message = f"the `limits` of all components together are too much for {name}'s tables"
        _check_fit(Measured.applications_only(layout, layout.least_totals()), message)
    return linked


def _memory_plan(placement: PagedPlacement, root: Linked) -> dict[str, Value]:
    """Completes the image with the root domain, which has no writable memory but its stack."""
    layout, stack = placement.layout, placement.layout.home_stacks[ROOT]
    code, constants, _ = root.segments
    areas = [
        (placement.append(code), READ | EXECUTE),
        (placement.append(constants), READ),
        (stack, READ | WRITE),
    ]

    facts = layout.board.chip.facts
    assert facts.peripherals
    kept = [[each.range.start, each.range.stop] for each in facts.kept.values()]
    image_end = placement.image_start + len(placement.image)
    untyped_start = round_up(image_end, SECTION)
    untyped_end = untyped_start + round_up(placement.untyped_bytes(), SECTION)
    return {
        "image": [placement.image_start, image_end],
        "untyped": [untyped_start, untyped_end],
        "ram": [layout.take_ram(0), layout.board.ram_end],
        "devices": [facts.peripherals.range.start, facts.peripherals.range.stop],
        "kept": Array.holding(kept),
        "kept_count": len(kept),
        "root_mappings": [[area.address, area.physical, area.bytes, access] for area, access in areas],
        "root_entry": root.symbols[THREAD_ENTRY],
        "root_stack": stack.stack(),
        "root_slot_count": placement.slot_counts[ROOT],
    }


def place(linker: Linker) -> tuple[PagedPlacement, int, bytes]:
    """Also gives the image's address and its bytes."""
    layout = PagedLayout(linker.graph)
    if not layout.is_addressable:
        message = "static data and stacks need more addresses than there are"
        _check_fit(Measured.applications_only(layout, layout.least_totals()), message)
    placement, base = PagedPlacement(layout, _components(linker, layout)), layout.board.ram_base
    planner = planner_of(ROOT, layout)
    assert isinstance(planner, RootPlanner)
    root = linker.link(ROOT, {ROOT: planner.file(planner.plan_of_placement(placement))}, layout.starts)[ROOT]
    plan = add_kernel_plan(CFile("plan.h"), layout.graph, _memory_plan(placement, root))
    kernel = linker.link("kernel", {"kernel": plan}, {"kernel": Starts(base)})["kernel"]
    _check_fit(Measured.whole(placement, {n: linker.part(n) for n in ("kernel", *layout.graph.numbers)}))

    flat = bytearray(placement.image_start - base)
    for segment in kernel.segments:
        flat[segment.address - base : segment.address - base + len(segment.contents)] = segment.contents
    return placement, base, bytes(flat + placement.image)
