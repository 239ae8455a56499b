"""From the graph to the image. Addresses do not depend on sizes, so each part is linked once."""

from patina_rtos.abi import PAGE, SECTION
from patina_rtos.compose.cdata import Array, CFile, Value
from patina_rtos.compose.entries import THREAD_ENTRY
from patina_rtos.compose.fit import DoesNotFit, Measured, blame_largest, check_slots, ram_excess
from patina_rtos.compose.graph import Graph
from patina_rtos.compose.handler_plan import add_handlers_plan
from patina_rtos.compose.kernel_plan import add_kernel_plan
from patina_rtos.compose.layout import EXECUTE, READ, WRITE, span_of
from patina_rtos.compose.linked import Linked, Starts
from patina_rtos.compose.linker import Linker
from patina_rtos.compose.mmu.layout import PagedLayout
from patina_rtos.compose.mmu.placement import PagedPlacement, RootPlanner
from patina_rtos.compose.placement import OWN_PAGES
from patina_rtos.compose.planning import planner_of
from patina_rtos.compose.runtime_plan import component_plan
from patina_rtos.compose.sealed_plan import add_sealed_plan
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
    check_slots(layout, linked)
    for name in (
        name
        for name, part in linked.items()
        if part.size > layout.spans[name] + PAGE * (name in layout.graph.whole)
    ):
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
        "image": [placement.open_image_start, image_end],
        **({"slot_code": span_of(layout.executable_ram)} if layout.banks else {}),
        "untyped": [untyped_start, untyped_end],
        "ram": [placement.open_ram_start, layout.board.ram_end],
        "devices": [facts.peripherals.range.start, facts.peripherals.range.stop],
        "kept": Array.holding(kept),
        "kept_count": len(kept),
        "root_mappings": [[area.address, area.physical, area.bytes, access] for area, access in areas],
        "root_entry": root.symbols[THREAD_ENTRY],
        "root_stack": stack.stack(),
        "root_slot_count": placement.slot_counts[ROOT],
    }


def _sealed_mappings(placement: PagedPlacement, name: str) -> dict[str, Value]:
    layout, start = placement.layout, placement.layout.starts[name].code
    own = [mapped for mapped in placement.mappings if mapped.domain == name and mapped.is_sealed]
    mappings: list[Value] = [
        [piece.start, mapped.area.physical + index * len(piece), len(piece), mapped.access]
        for mapped in own
        for index, piece in enumerate(mapped.area.pieces)
    ]
    visitors = layout.visitor_stacks[name]
    return {
        "addresses": [[start, start + layout.spans[name] + PAGE], span_of(layout.sealed_addresses[name])],
        "mappings": Array.holding(mappings),
        "mapping_count": len(mappings),
        "pages_physical": next((mapped.area.physical for mapped in own if mapped.purpose == OWN_PAGES), 0),
        "visit_stacks": Array.holding([visitors.stack(index) for index in range(len(visitors.pieces))]),
    }


def _granted_devices(graph: Graph) -> dict[str, Value]:
    owned = ((graph.system.devices[name], graph.numbers[driver]) for name, driver in graph.devices)
    devices = sorted((each.address, each.address + each.size, driver) for each, driver in owned)
    return {
        "devices": Array.holding([[[a, b], driver] for a, b, driver in devices]),
        "device_count": len(devices),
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
    add_sealed_plan(plan, layout, _granted_devices(layout.graph), lambda n: _sealed_mappings(placement, n))
    add_handlers_plan(plan, layout)
    kernel = linker.link("kernel", {"kernel": plan}, {"kernel": Starts(base)})["kernel"]
    _check_fit(Measured.whole(placement, {n: linker.part(n) for n in ("kernel", *layout.graph.numbers)}))

    flat = bytearray(placement.image_start - base)
    for segment in kernel.segments:
        flat[segment.address - base : segment.address - base + len(segment.contents)] = segment.contents
    return placement, base, bytes(flat + placement.image)
