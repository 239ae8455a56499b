"""Virtual addresses for everything, and physical ones for all that is not in the image.

No two components share a virtual address, so one debugger can see them all. Writable memory is taken
from the top of RAM downwards, so its place does not depend on the size of the image.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from patina_rtos.abi import ABI, PAGE, SECTION
from patina_rtos.compose.cdata import Array, Value
from patina_rtos.compose.graph import Graph
from patina_rtos.compose.layout import HANDLER_STATES, Area, Banks, Layout, Window
from patina_rtos.compose.linked import Starts, Tls
from patina_rtos.compose.placement import Totals
from patina_rtos.managers import CHANNELS, MANAGERS, MEMORY
from patina_rtos.regions import round_up
from patina_rtos.specialists import WRITER
from patina_rtos.update.file import OVERHEAD

_MANAGER_STACK = 4096
_TLB_SETS = 64
_STAGGER = 11  # pages; it is odd, so that as many parts as there are sets all differ


@dataclass(frozen=True)
class Pages(Area):
    """Equal runs of pages, each after an unmapped one. Physically they follow each other."""

    physical: int = 0

    @property
    def pages(self) -> int:
        return len(self.pieces[0]) // PAGE

    @property
    def stride(self) -> int:
        return (self.pages + 1) * PAGE


def runs(address: int, physical: int, pages: int, count: int = 1, reserve: int = 0) -> Pages:
    starts = (address + index * (pages + 1) * PAGE for index in range(count))
    return Pages(tuple(range(start, start + pages * PAGE) for start in starts), reserve, physical=physical)


class PagedLayout(Layout):
    home_stacks: Mapping[str, Pages]
    visitor_stacks: Mapping[str, Pages]
    slots: Mapping[tuple[str, str], Pages]
    dma: Mapping[str, Pages]
    handler_states: Mapping[str, Pages]

    def __init__(self, graph: Graph) -> None:
        super().__init__(graph)
        self.ram_start = self.board.ram_end
        self._next_address = ABI["USER_START"]

        self.spans = {name: MANAGERS[name].manifest.address_space for name in graph.parts}
        # The extra is for the runtime's plan.
        self._whole = {name: self._whole_spans(name) for name in graph.whole}
        self.spans |= {
            name: round_up(sum(self._whole[name]) if name in self._whole else a.probe.size + SECTION, SECTION)
            for name, a in graph.applications.items()
        }
        self.starts = {
            name: Starts(self._take_addresses(span + SECTION) + self._stagger(name))
            for name, span in self.spans.items()
        }
        for name, (code, _) in self._whole.items():
            self.starts[name] = Starts(self.starts[name].code, self.starts[name].code + code + PAGE)
        self.slot_code: dict[str, Pages] = {}
        self.spares: dict[str, Pages] = {}
        self._built_in: dict[str, int] = {}
        self.executable_ram = self._place_banks(are_sealed=False)

        self.pool_pages = self._pool_pages() if MEMORY in graph.numbers else 0
        self.pool_physical = self.take_ram(self.pool_pages)
        self.dma = {device: self._area(size) for device, size in self.dma_sizes.items()}
        if self.dma and graph.system.handlers:
            # The kernel caches the whole MiB around a state, and no frame may have two memory types.
            self.ram_start -= self.ram_start % SECTION
        self.handler_states = {device: self._area(HANDLER_STATES) for device in graph.system.handlers}
        self.residents = [name for name in graph.parts if MANAGERS[name].manifest.resident]
        self.own_pages: dict[str, range] = {}
        self.sealed_addresses: dict[str, range] = {}  # of its stacks, pages and banks, with their guards
        stacks = {name: self._all_stacks(name) for name in graph.numbers}
        self.visitor_stacks = {name: visitors for name, (visitors, _) in stacks.items()}
        self.home_stacks = {name: at_home for name, (_, at_home) in stacks.items()}
        self.banks = {
            n: Banks(self.slot_code[n], self.spares[n], self._built_in[n]) for n in graph.system.slots
        }
        assert all(set(pair).isdisjoint(self.residents) for pair in self.slot_strides), (
            "a resident has no buffers"
        )
        self.slots = {pair: self._area(self.slot_area_bytes(*pair)) for pair in self.slot_strides}
        #: The manager of memory, the root domain and the console have no window. They see the pool, the
        #: image and the console's registers here.
        self.alias = self.console_address = round_up(self._next_address, SECTION) + SECTION
        self.windows = self._windows()

    def pool_plan(self) -> dict[str, Value]:
        pages = self.pool_pages
        return {
            "physical": self.pool_physical,
            "address": self.alias,
            "pages": pages,
            "next_frame": Array(pages),
        }

    def whole_code(self, name: str) -> range:
        return range(self.starts[name].code, self.starts[name].code + self._whole[name][0])

    def shared_spans(self, name: str) -> list[range]:
        masters = (
            area.pieces[0] for device, area in self.dma.items() if (device, name) in self.graph.devices
        )
        window = self.windows.get(name)
        return [*masters, *([range(window.plan["start"], window.plan["end"])] if window else ())]

    def guard_pages(self, name: str) -> int:
        return 1

    def physical(self, area: Area) -> int:
        assert isinstance(area, Pages)
        return area.physical

    @property
    def is_addressable(self) -> bool:
        """If not, the plans cannot even be written."""
        has_alias = self._next_address + self.board.ram_end + 2 * SECTION <= ABI["USER_END"]
        return has_alias and self.pool_physical + self.pool_pages * PAGE < 1 << 32

    def least_totals(self) -> Totals:
        """Before the link, which adds the system's own parts and the kernel's objects."""
        segments = [application.probe.segments for application in self.graph.applications.values()]
        loaded = sum(sum(len(s.contents) for s in each) + each[-1].size for each in segments)
        shared = self.pool_pages - sum(map(self.quota, self.graph.clients_of(MEMORY)))
        return Totals(SECTION + loaded + self.board.ram_end - self.ram_start, 0, 0, shared * PAGE)

    def take_ram(self, count: int) -> int:
        """When RAM has run out, the layout goes on only to be measured, and any address will do."""
        self.ram_start -= count * PAGE
        return max(self.ram_start, self.board.ram_base)

    def _take_addresses(self, size: int) -> int:
        self._next_address += size
        return self._next_address - size

    def _area(self, size: int, count: int = 1, reserve: int = 0, is_sealed: bool = False) -> Pages:
        """A sealed one gets its physical address last of all, so that no capability need cover it."""
        pages = self.board.pages(size)
        address = self._take_addresses((pages + 1) * PAGE * count) + PAGE
        return runs(address, 0 if is_sealed else self.take_ram(pages * count), pages, count, reserve)

    def _whole_spans(self, name: str) -> tuple[int, int]:
        """For its image and for its data. The extra is for the runtime's plan."""
        if slot := self.graph.system.slots.get(name):
            return round_up(slot.code, PAGE), round_up(slot.data, PAGE)
        probe, tables = self.graph.applications[name].probe, 5 * self.own_page_count(name)
        code, data = len(probe.whole_image), probe.segments[-1].size + tables
        return round_up(code + SECTION // 2, PAGE), round_up(data + SECTION // 2, PAGE)

    def _place_banks(self, are_sealed: bool) -> range:
        """Gives the RAM of those that hold the code."""
        system, end = self.graph.system, self.take_ram(0)
        rooms = {
            name: slot.code for name, slot in system.slots.items() if (name in system.sealed) == are_sealed
        }
        self.slot_code |= {name: self._area(room, is_sealed=are_sealed) for name, room in rooms.items()}
        executable = range(self.take_ram(0), end)
        for name, room in rooms.items():
            self.spares[name] = self._area(room + OVERHEAD, is_sealed=are_sealed)
            self._built_in[name] = self._take_addresses(round_up(room, PAGE) + 2 * PAGE) + PAGE
        return executable

    def _stagger(self, name: str) -> int:
        """The main TLB has two ways, so parts that all began on a MiB would evict each other."""
        return self.graph.numbers[name] * _STAGGER % _TLB_SETS * PAGE

    def _all_stacks(self, name: str) -> tuple[Pages, Pages]:
        """The visitors', and those at home. A resident manager's have whole MiBs to themselves."""
        unit = SECTION if name in self.residents else PAGE
        self._next_address = round_up(self._next_address, unit)
        if name in self.residents:
            self._take_addresses(self._stagger(name) + _TLB_SETS // 2 * PAGE)
        visitors = sum(threads.count for threads in self.graph.visitors(name))
        first = self._next_address
        stacks = self._stacks(name, visitors), self._stacks(name, self.home_stack_count(name))
        if name in self.graph.system.sealed:
            self.own_pages[name] = self._area(self.own_page_count(name) * PAGE, is_sealed=True).pieces[0]
            if name == WRITER:
                self._place_banks(are_sealed=True)
            self.sealed_addresses[name] = range(first, self._take_addresses(PAGE) + PAGE)
        self._next_address = round_up(self._next_address, unit)
        return stacks

    def _stacks(self, name: str, count: int) -> Pages:
        if application := self.graph.applications.get(name):
            return self._area(
                self.application_stack(name), count, application.tls_reserve, application.component.sealed
            )
        return self._area(_MANAGER_STACK, count, Tls().reserve)

    def _pool_pages(self) -> int:
        system = self.graph.system
        return (
            sum(map(self.quota, self.graph.clients_of(MEMORY)))
            + sum(self.board.pages(region.size or 0) for region in system.regions.values())
            + sum(map(self.ring_pages, system.channels))
        )

    def _windows(self) -> dict[str, Window]:
        """First fit needs at most n * (2 + log2 n) pages of addresses for n pages, with their guards."""
        windows, address = {}, self.alias
        for name, quota in self.window_quotas().items():
            mappable = self.mappable(name)
            heap = 0 if name == CHANNELS else quota
            most = quota + sum(mappable) + len(mappable)
            size = round_up((heap + 2 + most * (2 + most.bit_length())) * PAGE, SECTION)
            # Very large windows cannot all have addresses of their own. They are in different spaces anyway.
            if address + size > ABI["USER_END"]:
                address = self.alias
            end = min(address + size, ABI["USER_END"])
            plan = {"heap": address, "start": min(address + (heap + 1) * PAGE, end), "end": end}
            windows[name] = Window(plan, quota + len(mappable))
            address = end
        return windows
