"""Memory that a script promises outright. Code, tables and stacks are known only after the build."""

from collections.abc import Iterator
from typing import NamedTuple

from patina_rtos.diagnostics import CompositionError, Diagnostic, quote
from patina_rtos.document import Key
from patina_rtos.model import System
from patina_rtos.units import format_size


class TooLarge(CompositionError):
    """A system with no mistake but its size, so that there is still something to report on."""

    def __init__(self, system: System, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.system = system

    def __str__(self) -> str:
        return f"{super().__str__()}; `patina report` shows where the memory goes"


class Claim(NamedTuple):
    key: Key
    what: str
    size: int


def claims_of(system: System) -> Iterator[Claim]:
    for name, component in system.components.items():
        yield Claim(("component", name, "memory"), f"memory of component {quote(name)}", component.memory)
        masters = sum(system.devices[each].dma for each in component.devices if each in system.devices)
        what = f"dma_memory of component {quote(name)}"
        yield Claim(("component", name, "dma_memory"), what, masters * component.dma_memory)
        if slot := component.slot:  # It has two banks of code.
            yield Claim(
                ("component", name, "slot"), f"slot of component {quote(name)}", 2 * slot.code + slot.data
            )
    for name, region in system.regions.items():
        yield Claim(("region", name, "size"), f"size of region {quote(name)}", region.size or 0)
    for name, channel in system.channels.items():
        queue = (channel.message_size or 0) * (channel.depth or 0)
        yield Claim(("channel", name, "depth"), f"depth times message_size of channel {quote(name)}", queue)


def check_claims(system: System) -> Iterator[Diagnostic]:
    board = system.board
    ram = board.ram_size
    available = f"board {board.name} has {format_size(ram)} of RAM"
    claims = list(claims_of(system))
    for key, what, size in (claim for claim in claims if claim.size > ram):
        yield Diagnostic(system.where(*key), f"{what} is {format_size(size)}, but {available}")
    fitting = [claim for claim in claims if claim.size <= ram]
    if (total := sum(claim.size for claim in fitting)) > ram:
        key, what, size = max(fitting, key=lambda claim: claim.size)
        message = f"memory quotas, regions and channels add up to {format_size(total)}, but {available}"
        yield Diagnostic(system.where(*key), message, f"the largest is {what}, {format_size(size)}")
