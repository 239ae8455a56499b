"""Places every component in physical memory, and says how to build it: components/constructor/plan.h."""

from collections.abc import Mapping
from dataclasses import dataclass

from patina_rtos.build.abi import ABI, PAGE, SECTION, pages, round_up
from patina_rtos.build.cdata import CFile, Value
from patina_rtos.build.grants import domain_slot, list_grants, thread_slot
from patina_rtos.build.layout import Area, Layout
from patina_rtos.build.linked import THREAD_ENTRY, Linked, Segment
from patina_rtos.build.manager_plans import console_address
from patina_rtos.build.parts import FAULT, PARTS
from patina_rtos.build.stubs import ENTRY_PREFIX

READ, WRITE, EXECUTE = ABI["ACCESS_READ"], ABI["ACCESS_WRITE"], ABI["ACCESS_EXECUTE"]


@dataclass(frozen=True)
class Mapped:
    domain: str
    area: Area
    access: int
    memory: str = "RAM"  # the constructor's capability to it


class Placement:
    """The image holds the kernel's MiB, then each component's segments; the constructor's come last."""

    def __init__(self, layout: Layout, linked: Mapping[str, Linked]) -> None:
        self.layout, self.linked = layout, linked
        graph = layout.graph
        self.image_start = graph.system.board.ram_base + SECTION
        self.image = bytearray()
        self.mappings: list[Mapped] = []
        self.data: dict[int, Value] = {}
        self.grants = list(list_grants(layout, linked))
        self.slot_counts = dict.fromkeys(graph.numbers, ABI["SLOT_FIRST_FREE"])
        for grant in self.grants:
            self.slot_counts[grant.holder] = max(self.slot_counts[grant.holder], grant.slot + 1)
        self.slot_counts["constructor"] = thread_slot(graph, graph.thread_count)

        for name in graph.numbers:
            self.mappings.append(Mapped(name, layout.visitor_stacks[name], WRITE))
            if name != "constructor":
                self._place_component(name)
        self._place_shared()

    def append(self, segment: Segment) -> Area:
        area = Area(segment.address, self.image_start + len(self.image), pages(len(segment.contents)))
        self.image += segment.contents.ljust(area.pages * PAGE, b"\0")
        return area

    def _place_component(self, name: str) -> None:
        layout = self.layout
        code, constants, data = self.linked[name].segments
        image = self.append(data)
        image_view = Area(layout.alias + image.physical - self.image_start, image.physical, image.pages)
        writable = Area(data.address, layout.take_ram(pages(data.size)), pages(data.size))
        self.mappings += [
            Mapped(name, self.append(code), EXECUTE, "IMAGE"),
            Mapped(name, self.append(constants), READ, "IMAGE"),
            Mapped(name, writable, WRITE),
            Mapped(name, layout.home_stacks[name], WRITE),
            Mapped("constructor", image_view, READ, "IMAGE"),
            Mapped("constructor", writable, WRITE),
        ]
        self.data[layout.graph.numbers[name]] = [
            data.address,
            image_view.address,
            len(data.contents),
            writable.pages * PAGE,
        ]

    def _place_shared(self) -> None:
        layout, graph = self.layout, self.layout.graph
        self.mappings += [Mapped(name, area, WRITE) for pair, area in layout.slots.items() for name in pair]
        uart = graph.system.devices[graph.system.board.console]
        self.mappings.append(
            Mapped("console", Area(console_address(layout), uart.address, 1), WRITE, "DEVICES")
        )
        if layout.pool_pages:
            self.mappings.append(
                Mapped("capmgr", Area(layout.alias, layout.pool_physical, layout.pool_pages), WRITE)
            )
        drivers = dict(graph.devices)
        for index, (device, area) in enumerate(layout.dma.items()):
            access = WRITE | ABI["ACCESS_UNCACHED"]
            self.mappings += [Mapped(drivers[device], area, access), Mapped("constructor", area, access)]
            self.data[graph.domain_count + index] = [area.address, 0, 0, area.pages * PAGE]

    def untyped_bytes(self) -> int:
        """An upper bound on what the kernel's objects take, with what their alignment wastes."""
        graph = self.layout.graph
        spans = [
            (m.domain, m.area.address, m.area.address + m.area.count * m.area.stride) for m in self.mappings
        ]
        spans += [(name, window.heap, window.end) for name, window in self.layout.windows.items()]
        tables = {
            (name, at) for name, start, end in spans for at in range(start // SECTION, end // SECTION + 1)
        }
        frames = [name for t in graph.threads for name in (t.home, *t.visits) for _ in t.indexes]
        return (
            sum(
                2 * ABI["SPACE_ROOT_BYTES"] + ABI["DOMAIN_BYTES"] + n * ABI["CAPABILITY_BYTES"]
                for n in self.slot_counts.values()
            )
            + len(tables) * ABI["SPACE_TABLE_BYTES"]
            + graph.thread_count * round_up(ABI["THREAD_BYTES"] + 4 * graph.domain_count, 8)
            + sum(ABI["FRAME_BYTES"] + ABI["FPU_BYTES"] * (name in graph.applications) for name in frames)
            + SECTION // 8  # for the constructor's own tables, and the threads that the kernel makes
        )

    def _domain(self, name: str) -> Value:
        graph, window = self.layout.graph, self.layout.windows.get(name)
        return {
            "name": f'"{name}"',
            "slot": domain_slot(graph, name),
            "number": graph.numbers[name],
            "slot_count": self.slot_counts[name],
            "flags": "DOMAIN_HAS_FPU"
            if name not in PARTS
            else "DOMAIN_IS_VITAL"
            if PARTS[name].is_vital
            else 0,
            "thread_entry": self.linked[name].symbols.get(THREAD_ENTRY, 0),
            "window_start": window.heap if window else 0,
            "window_end": window.end if window else 0,
        }

    def _visits(self) -> list[Value]:
        graph = self.layout.graph
        visits: list[Value] = []
        for name, stacks in self.layout.visitor_stacks.items():
            used = 0
            for threads in graph.visitors(name):
                first = thread_slot(graph, threads.first)
                visits.append(
                    [first, threads.count, domain_slot(graph, name), stacks.stack(used), stacks.stride]
                )
                used += threads.count
        return visits

    def plan(self) -> CFile:
        graph, file = self.layout.graph, CFile("constructor/plan.h")

        def slot(name: str) -> int:
            return domain_slot(graph, name)

        mappings: list[Value] = [
            [slot(m.domain), f"SLOT_{m.memory}", m.access, a.address, a.physical, a.pages, a.count, a.stride]
            for m in self.mappings
            if (a := m.area).count
        ]
        threads: list[Value] = [[thread_slot(graph, t.first), t.count, slot(t.home)] for t in graph.threads]
        grants: list[Value] = [
            [slot(g.holder), g.slot, g.source, f"GRANT_{g.kind}", g.first, g.second] for g in self.grants
        ]
        data = [self.data.get(index, [0, 0, 0, 0]) for index in range(max(self.data) + 1)]
        devices = [graph.system.devices[device] for device, _ in graph.devices]
        plan: dict[str, Value] = {
            "domains": file.listing(
                "struct domain_plan", [self._domain(name) for name in list(graph.numbers)[1:]]
            ),
            "mappings": file.listing("struct mapping_plan", mappings),
            "threads": file.listing("struct thread_plan", threads),
            "visits": file.listing("struct visit_plan", self._visits()),
            "grants": file.listing("struct grant_plan", grants),
            "data": file.listing("struct data_plan", data),
            "edge_interrupts": file.listing(
                "uint32_t", [d.irq for d in devices if d.irq and d.trigger == "edge"]
            ),
            "scheduler": [
                slot("sched"),
                self.linked["sched"].symbols["sched_interrupt_entry"],
                self.layout.home_stacks["sched"].stack(),
            ],
            "fault_handler": [slot("procmgr"), self.linked["procmgr"].symbols[ENTRY_PREFIX + FAULT], 0],
            "domain_count": graph.domain_count,
            "first_object_slot": graph.prebuilt.first_free_slot,
            "slot_count": self.slot_counts["constructor"],
            "table_span": SECTION,
        }
        file.define("const struct constructor_plan constructor_plan", plan)
        return file
