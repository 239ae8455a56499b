"""Where everything lies. mmu/ and mpu/ each work that out in their own way."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from patina_rtos.abi import ABI, HANDLER_STATE_BYTES
from patina_rtos.compose.cdata import Value
from patina_rtos.compose.graph import Graph
from patina_rtos.compose.linked import Linked, Starts
from patina_rtos.compose.slot_rights import OWN_PAGES
from patina_rtos.compose.stubs import copy_bytes, needs_slot, slot_bytes
from patina_rtos.compose.user_stubs import on_the_wire
from patina_rtos.managers import CHANNELS, MANAGERS, MEMORY, ROOT, SCHEDULER
from patina_rtos.model import Component
from patina_rtos.regions import round_up, unit_for

READ, WRITE, EXECUTE = ABI["ACCESS_READ"], ABI["ACCESS_WRITE"], ABI["ACCESS_EXECUTE"]
STORED_IMAGE_HEADER = 8
#: A handler has two, which its programs use in turn.
HANDLER_STATES = 2 * HANDLER_STATE_BYTES


@dataclass(frozen=True)
class Area:
    """Pieces of memory with one purpose."""

    pieces: tuple[range, ...]
    reserve: int = 0  # for stacks: from the thread pointer to the top
    spare: int = 0  # for stacks: what the CPU needs below the deepest frame

    @property
    def address(self) -> int:
        return self.pieces[0].start

    @property
    def bytes(self) -> int:
        return sum(map(len, self.pieces))

    @property
    def room(self) -> int:
        return min(map(len, self.pieces), default=0) - self.reserve - self.spare

    def stack(self, index: int = 0) -> int:
        return self.pieces[index].stop - self.reserve


@dataclass(frozen=True)
class Window:
    """Where the manager of memory maps for a component."""

    plan: Mapping[str, int]  # its struct window
    extents: int


@dataclass(frozen=True)
class Banks:
    """Of a slot, as its writer sees them."""

    code: Area
    spare: Area
    built_in: int


def span_of(span: range) -> Value:
    """A struct range."""
    return [span.start, span.stop]


def stored_image(component: Component, linked: Linked) -> bytes:
    """A slot's built-in code, as its writer's plan.h has it."""
    image = linked.whole_image * component.has_code
    return len(image).to_bytes(STORED_IMAGE_HEADER, "little") + image


class Layout(ABC):
    exception_bytes = 0  # that the CPU saves on the running stack
    starts: Mapping[str, Starts]
    home_stacks: Mapping[str, Area]
    visitor_stacks: Mapping[str, Area]  # in the order of Graph.visitors()
    slots: Mapping[tuple[str, str], Area]  # by client and server
    dma: Mapping[str, Area]  # by device
    windows: Mapping[str, Window]
    banks: Mapping[str, Banks]
    handler_states: Mapping[str, Area]  # by device
    own_pages: Mapping[str, range]  # of each sealed component
    console_address: int

    def __init__(self, graph: Graph) -> None:
        self.graph, self.board = graph, graph.system.board

    @abstractmethod
    def pool_plan(self) -> dict[str, Value]:
        """The struct pool of the manager of memory."""

    @abstractmethod
    def whole_code(self, name: str) -> range:
        """The addresses for the image of a component that is whole."""

    @abstractmethod
    def shared_spans(self, name: str) -> list[range]:
        """Where the manager of memory can give an application rings, regions, devices and DMA memory."""

    @abstractmethod
    def guard_pages(self, name: str) -> int:
        """That stay unmapped below a stack in a row of pages."""

    def physical(self, area: Area) -> int:
        return area.address

    def pool_bytes(self, name: str) -> int:
        """What is set aside for a client of the manager of memory."""
        return self.quota(name) * self.board.page_size

    def thread_stack(self, name: str) -> int:
        """As make_stack() in lib/patina/thread.c sizes it, if the creator asks for no size."""
        application = self.graph.applications[name]
        reserve = application.tls_reserve
        extra = reserve * (reserve > ABI["RUNTIME_TLS_IN_STACK"])
        return round_up(application.component.stack + extra, self.board.page_size)

    def application_stack(self, name: str) -> int:
        """For main and each visitor."""
        application = self.graph.applications[name]
        copies = max((copy_bytes(on_the_wire(f)) for f in application.provides), default=0)
        return application.component.stack + copies + application.tls_reserve

    def home_stack_count(self, name: str) -> int:
        if name in self.graph.applications:
            return int(self.graph.applications[name].has_main)
        return (name in (ROOT, SCHEDULER)) + sum(t.home == name for t in self.graph.threads)

    @cached_property
    def slot_strides(self) -> dict[tuple[str, str], int]:
        """Each slot has room for the largest call that its client can make there."""
        graph, functions = self.graph, self.graph.prebuilt.functions
        strides: dict[tuple[str, str], int] = {}
        for name in graph.numbers:
            if application := graph.applications.get(name):
                calls = application.calls - graph.never_called
                called = [
                    (entry.function, entry.server) for call, entry in functions.items() if call in calls
                ]
                called += [
                    (on_the_wire(entry.function), entry.server) for entry in application.called_imports
                ]
            else:
                allowed = (entry for entry in functions.values() if MANAGERS[name].may_call(entry.header))
                called = [
                    (entry.function, entry.server) for entry in allowed if entry.server in graph.numbers
                ]
            for function, server in called:
                if needs_slot(function):
                    strides[name, server] = max(strides.get((name, server), 0), slot_bytes(function))
        return strides

    def slot_area_bytes(self, client: str, server: str) -> int:
        return len(self.graph.callers_in(client)) * self.slot_strides[client, server]

    @property
    def dma_sizes(self) -> dict[str, int]:
        system = self.graph.system
        masters = ((device, driver) for device, driver in self.graph.devices if system.devices[device].dma)
        return {device: system.components[driver].dma_memory for device, driver in masters}

    def quota(self, name: str) -> int:
        """At the manager of memory. There a sealed component pays only for what it shares at run time."""
        graph, component = self.graph, self.graph.system.components[name]
        makers = (other for other in graph.applications if graph.can(other, "make_regions", "make_channels"))
        if component.sealed and not any((name, maker) in graph.neighbours for maker in makers):
            return 0
        return component.memory // self.board.page_size

    def own_quota(self, name: str) -> int:
        """Of a sealed component, for its heap, pages and stacks."""
        pages = self.graph.system.components[name].memory // self.board.page_size
        return pages * self.graph.calls(name, OWN_PAGES)

    def pages_in_rows(self, name: str, quota: int, makes_stacks: bool) -> int:
        """The quota, and for each stack its guard and what its alignment can waste."""
        stacks = self.graph.own_threads[name].count - self.graph.applications[name].has_own_main
        size = self.thread_stack(name)
        stack = round_up(size, max(unit_for(size), self.board.page_size)) // self.board.page_size
        return quota + min(stacks, quota) * makes_stacks * (self.guard_pages(name) + stack - 1)

    def own_page_count(self, name: str) -> int:
        return self.pages_in_rows(name, self.own_quota(name), self.graph.can(name, "make_threads"))

    def ring_pages(self, name: str) -> int:
        channel = self.graph.system.channels[name]
        size = ABI["RING_HEADER_BYTES"] + (4 + round_up(channel.message_size or 0, 4)) * (channel.depth or 0)
        return self.board.pages(size) if channel.depth else 0

    def window_quotas(self) -> dict[str, int]:
        """The most pages that each client of the manager of memory can have mapped at somebody's cost."""
        graph = self.graph
        quotas = {name: self.quota(name) for name in graph.clients_of(MEMORY)}
        if CHANNELS in graph.numbers and graph.copies_messages:
            copied = [c for c in graph.system.channels.values() if c.transport == "copy" and not c.depth]
            quotas[CHANNELS] = sum(
                quotas.get(end, 0) for end in {e for c in copied for e in (c.sender, c.receiver)}
            )
        return quotas

    def mappable(self, name: str) -> list[int]:
        """The pages of each thing that a component can map without paying for it."""
        system, pages = self.graph.system, self.board.pages
        if name == CHANNELS:
            return [self.ring_pages(c.name) for c in system.channels.values() if c.transport == "copy"]
        return [
            *(pages(r.size or 0) for r in system.regions.values() if name in r.writers + r.readers),
            *(self.ring_pages(c.name) for c in system.channels.values() if name in (c.sender, c.receiver)),
            *(pages(system.devices[device].size) for device in system.components[name].devices),
        ]
