"""Places every component in physical memory, and lists the mappings that the root domain is to make."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace

from patina_rtos.abi import ABI, PAGE, SECTION
from patina_rtos.compose import placement
from patina_rtos.compose.capability import Grant, thread_slot
from patina_rtos.compose.cdata import Value
from patina_rtos.compose.layout import EXECUTE, READ, WRITE, stored_image
from patina_rtos.compose.linked import Linked, Segment
from patina_rtos.compose.mmu.layout import PagedLayout, Pages, runs
from patina_rtos.compose.placement import Placement, Reach, Totals
from patina_rtos.compose.planning import ManagerPlanner, Plan
from patina_rtos.managers import CONSOLE, MEMORY, ROOT
from patina_rtos.regions import round_up
from patina_rtos.specialists import WRITER


@dataclass(frozen=True)
class Mapped:
    domain: str
    purpose: str
    area: Pages
    access: int
    memory: str = "RAM"  # the root domain's capability to it
    is_sealed: bool = False  # The kernel maps it, and not the root domain.


class PagedPlacement(Placement):
    """The image holds the kernel's MiB, then each component's segments; the root domain's come last."""

    layout: PagedLayout

    def __init__(self, layout: PagedLayout, linked: Mapping[str, Linked]) -> None:
        super().__init__(layout, linked)
        graph = layout.graph
        self.image_start = layout.board.ram_base + SECTION
        self.image = bytearray()
        self.mappings: list[Mapped] = []
        self.data: dict[int, Value] = {}
        self.slot_counts[ROOT] = thread_slot(graph, graph.thread_count)
        self._grant_memory()

        # What is sealed lies before the image and below the RAM that the root domain's capabilities cover.
        sealed, slots = graph.system.sealed, graph.system.slots
        for name in sealed:
            self._place_image(name)
        self.open_image_start = self.image_start + len(self.image)
        for name in (name for name in graph.numbers if name not in sealed):
            self.mappings.append(Mapped(name, placement.STACKS, layout.visitor_stacks[name], WRITE))
            if name in graph.whole:
                self._place_image(name)
                self.mappings += self._whole_data(name)
            elif name != ROOT:
                self._place_component(name)
        self._place_shared()
        self.open_ram_start = layout.take_ram(0)
        for name in slots:
            self._place_banks(name)
        for name in sealed:
            self.mappings += self._sealed_data(name)
        self.mappings = [mapped for mapped in self.mappings if mapped.area.bytes]

    def reaches(self) -> list[Reach]:
        return [Reach(m.domain, m.purpose, m.access, m.area.bytes) for m in self.mappings]

    def totals(self) -> Totals:
        layout, objects = self.layout, round_up(self.untyped_bytes(), SECTION)
        image = round_up(self.image_start + len(self.image), SECTION) - layout.board.ram_base
        shared = layout.pool_pages - sum(map(layout.quota, layout.graph.clients_of(MEMORY)))
        return Totals(image + objects + layout.board.ram_end - layout.ram_start, 0, objects, shared * PAGE)

    def append(self, segment: Segment) -> Pages:
        pages = self.layout.board.pages(len(segment.contents))
        area = runs(segment.address, self.image_start + len(self.image), pages)
        self.image += segment.contents.ljust(area.bytes, b"\0")
        return area

    def _grant_memory(self) -> None:
        layout, pool = self.layout, self.layout.pool_physical
        ram, devices = ABI["SLOT_RAM"], ABI["SLOT_DEVICES"]
        if MEMORY in layout.graph.numbers:
            self.grants.append(Grant(MEMORY, ram, ram, "RANGE", pool, pool + layout.pool_pages * PAGE))
            self.grants += [Grant(MEMORY, devices, devices, "COPY")] * (len(layout.graph.devices) > 1)

    def _place_component(self, name: str) -> None:
        layout = self.layout
        code, constants, data = self.linked[name].segments
        image, pages = self.append(data), layout.board.pages(data.size)
        image_view = runs(layout.alias + image.physical - self.image_start, image.physical, image.pages)
        writable = runs(data.address, layout.take_ram(pages), pages)
        # The root domain cannot see a resident's data at its own address.
        aliased = layout.alias + writable.physical - self.image_start
        view = runs(aliased if name in layout.residents else data.address, writable.physical, pages)
        self.mappings += [
            Mapped(name, placement.CODE, self.append(code), EXECUTE, "IMAGE"),
            Mapped(name, "its constants", self.append(constants), READ, "IMAGE"),
            Mapped(name, placement.DATA, writable, WRITE),
            Mapped(name, placement.STACKS, layout.home_stacks[name], WRITE),
            Mapped(ROOT, placement.ALL_IMAGES, image_view, READ, "IMAGE"),
            Mapped(ROOT, placement.ALL_DATA, view, WRITE),
        ]
        self.data[layout.graph.numbers[name]] = [
            view.address,
            image_view.address,
            len(data.contents),
            writable.bytes,
        ]

    def _place_image(self, name: str) -> None:
        """Of a component that is whole. A slot's is for its writer to read."""
        layout, linked = self.layout, self.linked[name]
        component = layout.graph.system.components[name]
        if component.slot:
            area = self.append(Segment(layout.banks[name].built_in, stored_image(component, linked), 0))
            mapped = Mapped(WRITER, placement.built_in_code(name), area, READ)
        else:
            area = self.append(Segment(layout.starts[name].code, linked.whole_image, 0))
            mapped = Mapped(name, placement.CODE, area, READ | EXECUTE)
        self.mappings.append(replace(mapped, memory="IMAGE", is_sealed=component.sealed))

    def _static_data(self, name: str) -> Pages:
        layout, slot = self.layout, self.layout.graph.system.slots.get(name)
        pages = layout.board.pages(slot.data if slot else self.linked[name].segments[-1].size)
        return runs(layout.starts[name].data, layout.take_ram(pages), pages)

    def _whole_data(self, name: str) -> list[Mapped]:
        areas = {placement.DATA: self._static_data(name), placement.STACKS: self.layout.home_stacks[name]}
        return [Mapped(name, purpose, area, WRITE) for purpose, area in areas.items()]

    def _sealed_data(self, name: str) -> list[Mapped]:
        layout, own = self.layout, self.layout.own_pages[name]
        unplaced = [(placement.STACKS, each[name]) for each in (layout.home_stacks, layout.visitor_stacks)]
        unplaced.append((placement.OWN_PAGES, runs(own.start, 0, len(own) // PAGE)))
        areas = [(p, replace(area, physical=layout.take_ram(area.bytes // PAGE))) for p, area in unplaced]
        areas.append((placement.DATA, self._static_data(name)))
        return [Mapped(name, purpose, area, READ | WRITE, is_sealed=True) for purpose, area in areas]

    def _place_banks(self, name: str) -> None:
        layout, is_sealed = self.layout, name in self.layout.graph.system.sealed
        code, spare = (
            replace(bank, physical=layout.take_ram(bank.pages)) if is_sealed else bank
            for bank in (layout.slot_code[name], layout.spares[name])
        )
        running = runs(layout.starts[name].code, code.physical, code.pages)
        self.mappings += [
            Mapped(name, placement.CODE, running, READ | EXECUTE, is_sealed=is_sealed),
            Mapped(WRITER, placement.slot_code(name), code, READ | WRITE, is_sealed=is_sealed),
            Mapped(WRITER, placement.slot_code(name), spare, READ | WRITE, is_sealed=is_sealed),
        ]

    def _place_shared(self) -> None:
        layout, graph = self.layout, self.layout.graph
        for pair, area in layout.slots.items():
            self.mappings += [
                Mapped(a, placement.call_buffers(b), area, WRITE) for a, b in (pair, pair[::-1])
            ]
        registers = runs(layout.console_address, graph.system.devices[layout.board.console].address, 1)
        self.mappings += [
            Mapped(CONSOLE, placement.CONSOLE, registers, WRITE, "DEVICES"),
            Mapped(
                MEMORY, placement.POOL, runs(layout.alias, layout.pool_physical, layout.pool_pages), WRITE
            ),
        ]
        drivers = dict(graph.devices)
        for device, area in layout.handler_states.items():
            self.mappings.append(Mapped(drivers[device], placement.handler_state(device), area, WRITE))
        for index, (device, area) in enumerate(layout.dma.items()):
            purpose, access = placement.dma_memory(device), WRITE | ABI["ACCESS_UNCACHED"]
            self.mappings += [Mapped(name, purpose, area, access) for name in (drivers[device], ROOT)]
            self.data[graph.domain_count + index] = [area.address, 0, 0, area.bytes]

    def untyped_bytes(self) -> int:
        """An upper bound on what the kernel's objects take, with what their alignment wastes."""
        graph = self.layout.graph
        spans = [(m.domain, m.area.address, m.area.pieces[-1].stop + PAGE) for m in self.mappings]
        spans += [
            (name, window.plan["heap"], window.plan["end"]) for name, window in self.layout.windows.items()
        ]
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
            + SECTION // 8  # for the root domain's own tables, and the threads that the kernel makes
        )


class RootPlanner(ManagerPlanner):
    """With an MMU the root domain builds all others, so its plan comes after their link."""

    @abstractmethod
    def plan_of_placement(self, placement: PagedPlacement) -> Plan:
        """The plan that replaces the empty one."""
