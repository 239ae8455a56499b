"""Tells the constructor what to build, and from what each component's data starts."""

from collections.abc import Iterator

from patina_rtos.abi import SECTION
from patina_rtos.compose.capability import domain_flags, domain_slot, thread_slot
from patina_rtos.compose.cdata import Value, listing
from patina_rtos.compose.entries import FAULT, SCHEDULER_ENTRY, THREAD_ENTRY
from patina_rtos.compose.graph import Graph
from patina_rtos.compose.mmu.placement import Mapped, PagedPlacement, RootPlanner
from patina_rtos.compose.mpu.layout import FlatLayout
from patina_rtos.compose.planning import Plan
from patina_rtos.compose.stubs import ENTRY_PREFIX
from patina_rtos.compose.toolchain import leaving_out
from patina_rtos.managers import SCHEDULER, SUPERVISOR

_NO_DATA = [0, 0, 0, 0]


class Planner(RootPlanner):
    @staticmethod
    def tailoring(graph: Graph) -> list[str]:
        return leaving_out(CONSTRUCTION=False)

    def plan(self) -> Plan:
        """With an MMU this one is empty, and serves to learn where the entries will be."""
        graph, layout = self.graph, self.layout
        if not isinstance(layout, FlatLayout):
            return {"table_span": 1}
        data = [_NO_DATA] * graph.domain_count
        for name in graph.numbers.keys() - {self.name, *graph.whole}:
            span, initialised = layout.data[name], layout.sizes[name].initialised
            data[graph.numbers[name]] = [span.start, layout.images[name].start, initialised, len(span)]
        data += [[area.address, 0, 0, area.bytes] for area in layout.dma.values()]
        return {"data": listing(data), "domain_count": graph.domain_count}

    def _slot(self, name: str) -> int:
        return domain_slot(self.graph, name)

    def _domain(self, placement: PagedPlacement, name: str) -> Plan:
        window = self.layout.windows.get(name)
        return {
            "slot": self._slot(name),
            "number": self.graph.numbers[name],
            "slot_count": placement.slot_counts[name],
            "flags": domain_flags(self.graph, name),
            "thread_entry": placement.linked[name].entry(THREAD_ENTRY),
            "window_start": window.plan["heap"] if window else 0,
            "window_end": window.plan["end"] if window else 0,
        }

    def _mapping(self, mapped: Mapped) -> Value:
        area = mapped.area
        runs = (area.address, area.physical, area.pages, len(area.pieces), area.stride)
        return [self._slot(mapped.domain), f"SLOT_{mapped.memory}", mapped.access, *runs]

    def _visits(self, placement: PagedPlacement) -> Iterator[Value]:
        for name, stacks in placement.layout.visitor_stacks.items():
            used = 0
            for threads in self.graph.visitors(name):
                first = thread_slot(self.graph, threads.first)
                yield [first, threads.count, self._slot(name), stacks.stack(used), stacks.stride]
                used += threads.count

    def plan_of_placement(self, placement: PagedPlacement) -> Plan:
        graph, linked, slot = self.graph, placement.linked, self._slot
        grants: list[Value] = [
            [slot(g.holder), g.slot, g.source, f"GRANT_{g.kind}", g.first, g.second] for g in placement.grants
        ]
        scheduler_stack = self.layout.home_stacks[SCHEDULER].stack()
        return {
            "domains": listing(
                [self._domain(placement, name) for name in graph.numbers if name != self.name]
            ),
            "mappings": listing(
                [self._mapping(mapped) for mapped in placement.mappings if not mapped.is_sealed]
            ),
            "threads": listing([[thread_slot(graph, t.first), t.count, slot(t.home)] for t in graph.threads]),
            "visits": listing(list(self._visits(placement))),
            "grants": listing(grants),
            "data": listing(
                [
                    placement.data.get(index, _NO_DATA)
                    for index in range(graph.domain_count + len(self.layout.dma))
                ]
            ),
            "edge_interrupts": listing(graph.edge_interrupts),
            "scheduler": [slot(SCHEDULER), linked[SCHEDULER].symbols[SCHEDULER_ENTRY], scheduler_stack],
            "fault_handler": [slot(SUPERVISOR), linked[SUPERVISOR].symbols[ENTRY_PREFIX + FAULT], 0],
            "domain_count": graph.domain_count,
            "first_object_slot": graph.prebuilt.first_free_slot,
            "slot_count": placement.slot_counts[self.name],
            "table_span": SECTION,
        }
