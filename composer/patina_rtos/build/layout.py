"""Virtual addresses for everything, and physical ones for all that is not in the image.

No two components share a virtual address, so one debugger can see them all. Writable memory is taken
from the top of RAM downwards, so its place does not depend on the size of the image.
"""

from dataclasses import dataclass
from typing import NoReturn

from patina_rtos.build.abi import ABI, PAGE, SECTION, pages, round_up
from patina_rtos.build.applications import Import
from patina_rtos.build.graph import Graph
from patina_rtos.build.linked import Tls
from patina_rtos.build.prebuilt import SystemFunction
from patina_rtos.build.stubs import copy_bytes, needs_slot
from patina_rtos.diagnostics import CompositionError, Diagnostic, quote
from patina_rtos.model import System
from patina_rtos.units import format_size

_MANAGER_STACK = 4096
#: Addresses set aside for a system part, with its tables.
_PART_SPAN = {"sched": 256 << 20, "capmgr": 64 << 20}
_OTHER_PART_SPAN = 32 << 20
_RING_HEADER = 32


@dataclass(frozen=True)
class Area:
    """`count` runs of pages, each after an unmapped page."""

    address: int
    physical: int
    pages: int
    count: int = 1
    reserve: int = 0  # for a stack: from the thread pointer to the top

    @property
    def stride(self) -> int:
        return (self.pages + 1) * PAGE

    def stack(self, index: int = 0) -> int:
        return self.address + index * self.stride + self.pages * PAGE - self.reserve


@dataclass(frozen=True)
class Window:
    """Where capmgr maps for a component: first its heap, then everything else."""

    heap: int
    start: int
    end: int
    extents: int


def out_of_memory(system: System, what: str) -> NoReturn:
    largest = max(system.components.values(), key=lambda component: component.memory)
    hint = f"lower `memory` ({quote(largest.name)} has {format_size(largest.memory)}), `stack` or `limits`"
    raise CompositionError(Diagnostic(system.where("component", largest.name, "memory"), what, hint))


class Layout:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.ram_start = graph.system.board.ram_end
        self._next_address = ABI["USER_START"]

        spans = {name: _PART_SPAN.get(name, _OTHER_PART_SPAN) for name in graph.parts}
        # The extra is for the runtime's plan.
        spans |= {name: round_up(a.probe.size + SECTION, SECTION) for name, a in graph.applications.items()}
        self.spans = spans
        self.starts = {name: self._take_addresses(span) for name, span in spans.items()}

        self.pool_pages = self._pool_pages() if "capmgr" in graph.numbers else 0
        self.pool_physical = self.take_ram(self.pool_pages)
        self.dma = {
            device: self._area(pages(graph.system.components[driver].dma_memory))
            for device, driver in graph.devices[1:]
            if graph.system.devices[device].dma
        }
        self.visitor_stacks = {
            name: self._stacks(name, sum(threads.count for threads in graph.visitors(name)))
            for name in graph.numbers
        }
        self.home_stacks = {name: self._stacks(name, self._home_stack_count(name)) for name in graph.numbers}
        self.slots = {
            (client, server): self._area(pages(len(graph.threads_in(client)) * self.slot_bytes))
            for client, server in self._slot_users()
        }
        #: Neither capmgr nor the constructor has a window. They see the pool and the image here.
        self.alias = round_up(self._next_address, SECTION) + SECTION
        self.windows = self._windows()

    @property
    def slot_bytes(self) -> int:
        return self.graph.system.board.call_size + ABI["SLOT_EXTRA_BYTES"]

    def take_ram(self, count: int) -> int:
        self.ram_start -= count * PAGE
        if self.ram_start < self.graph.system.board.ram_base:
            self.refuse_size()
        return self.ram_start

    def refuse_size(self) -> NoReturn:
        board = self.graph.system.board
        ram = format_size(board.ram_end - board.ram_base)
        out_of_memory(
            self.graph.system,
            f"memory quotas, stacks, tables and code exceed the {ram} of board {board.name}",
        )

    def _take_addresses(self, size: int) -> int:
        self._next_address += size
        if self._next_address + self.graph.system.board.ram_end + 2 * SECTION > ABI["USER_END"]:
            out_of_memory(self.graph.system, "static data and stacks need more addresses than there are")
        return self._next_address - size

    def _area(self, size: int, count: int = 1, reserve: int = 0) -> Area:
        address = self._take_addresses((size + 1) * PAGE * count) + PAGE
        return Area(address, self.take_ram(size * count), size, count, reserve)

    def _stacks(self, name: str, count: int) -> Area:
        application = self.graph.applications.get(name)
        if not application:
            return self._area(pages(_MANAGER_STACK), count, Tls().reserve)
        call_size, reserve = self.graph.system.board.call_size, application.probe.tls.reserve
        copies = max((copy_bytes(function, call_size) for function in application.provides), default=0)
        return self._area(pages(application.component.stack + copies + reserve), count, reserve)

    def _home_stack_count(self, name: str) -> int:
        if name in self.graph.applications:
            return int(self.graph.applications[name].has_main)
        return (name in ("constructor", "sched")) + sum(
            threads.home == name for threads in self.graph.threads
        )

    def _slot_users(self) -> list[tuple[str, str]]:
        pairs = [("procmgr", "console")]
        for name, application in self.graph.applications.items():
            callable_here: list[SystemFunction | Import] = [
                *self.graph.prebuilt.functions.values(),
                *application.imports,
            ]
            pairs += [
                (name, entry.server)
                for entry in callable_here
                if entry.function.name in application.probe.calls and needs_slot(entry.function)
            ]
        return list(dict.fromkeys(pairs))

    def quota(self, name: str) -> int:
        return self.graph.system.components[name].memory // PAGE

    def _ring_pages(self, name: str) -> int:
        channel = self.graph.system.channels[name]
        return (
            pages(_RING_HEADER + (4 + round_up(channel.message_size or 0, 4)) * channel.depth)
            if channel.depth
            else 0
        )

    def _pool_pages(self) -> int:
        system = self.graph.system
        return (
            sum(map(self.quota, self.graph.clients_of("capmgr")))
            + sum(pages(region.size or 0) for region in system.regions.values())
            + sum(map(self._ring_pages, system.channels))
        )

    def _mappable(self, name: str) -> list[int]:
        """The pages of each thing that a component can map without paying for it."""
        system = self.graph.system
        if name == "chanmgr":
            return [self._ring_pages(c.name) for c in system.channels.values() if c.transport == "copy"]
        return [
            *(pages(r.size or 0) for r in system.regions.values() if name in r.writers + r.readers),
            *(self._ring_pages(c.name) for c in system.channels.values() if name in (c.sender, c.receiver)),
            *(pages(system.devices[device].size) for device in system.components[name].devices),
        ]

    def _windows(self) -> dict[str, Window]:
        """First fit needs at most n * (2 + log2 n) pages of addresses for n pages, with their guards."""
        graph, windows, address = self.graph, {}, self.alias
        quotas = {name: self.quota(name) for name in graph.clients_of("capmgr")}
        if "chanmgr" in graph.numbers:
            copied = [c for c in graph.system.channels.values() if c.transport == "copy" and not c.depth]
            quotas["chanmgr"] = sum(
                quotas.get(end, 0) for end in {e for c in copied for e in (c.sender, c.receiver)}
            )
        for name, quota in quotas.items():
            mappable = self._mappable(name)
            heap = 0 if name == "chanmgr" else quota
            most = quota + sum(mappable) + len(mappable)
            size = round_up((heap + 2 + most * (2 + most.bit_length())) * PAGE, SECTION)
            # Very large windows cannot all have addresses of their own. They are in different spaces anyway.
            if address + size > ABI["USER_END"]:
                address = self.alias
            end = min(address + size, ABI["USER_END"])
            windows[name] = Window(address, address + (heap + 1) * PAGE, end, quota + len(mappable))
            address = end
        return windows
