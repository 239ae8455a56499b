"""The finished plan: all that each domain may reach and call, and what that costs."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass

from patina_rtos.abi import ABI
from patina_rtos.compose.grants import list_grants
from patina_rtos.compose.layout import Layout
from patina_rtos.compose.linked import Linked

STACKS, CODE, DATA = "its stacks", "its code", "its data"
ALL_DATA, ALL_IMAGES = "every component's data", "every component's initial data"
CONSOLE, POOL = "the console's registers", "all quotas, regions and rings"
OWN_PAGES = "its own quota"


def slot_code(slot: str) -> str:
    return f"the code of slot {slot}"


def built_in_code(slot: str) -> str:
    return f"the built-in code of slot {slot}"


def call_buffers(peer: str) -> str:
    return f"call buffers shared with {peer}"


def handler_state(device: str) -> str:
    return f"the state of the handler of {device}"


def dma_memory(device: str) -> str:
    return f"DMA memory of {device}"


@dataclass(frozen=True)
class Reach:
    """Memory that a domain has from boot."""

    domain: str
    purpose: str
    access: int
    bytes: int


@dataclass(frozen=True)
class Totals:
    """In bytes."""

    ram: int  # all that is taken, with the padding
    flash: int
    kernel_objects: int  # that are not in the kernel's own data
    shared: int  # regions and rings that exist from boot


class Placement(ABC):
    def __init__(self, layout: Layout, linked: Mapping[str, Linked]) -> None:
        self.layout, self.linked = layout, linked
        self.grants = list(list_grants(layout, linked))
        self.slot_counts = dict.fromkeys(layout.graph.numbers, ABI["SLOT_FIRST_FREE"])
        for grant in self.grants:
            self.slot_counts[grant.holder] = max(self.slot_counts[grant.holder], grant.slot + 1)

    @abstractmethod
    def reaches(self) -> list[Reach]: ...

    @abstractmethod
    def totals(self) -> Totals: ...
