"""Devices, as chips, boards and scripts describe them."""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from patina_rtos.limits import INTERRUPTS_PER_DEVICE
from patina_rtos.tables import Address, Extent, Numbers, Table, Texts, between

_ALL_BITS = 0xFFFF_FFFF

Hertz = Annotated[int, between(1, _ALL_BITS)]
Interrupts = Annotated[Numbers, Field(max_length=INTERRUPTS_PER_DEVICE)]
_Word = Annotated[int, between(0, _ALL_BITS, hex)]


class RegisterChange(NamedTuple):
    """What the kernel does at boot to a register that several devices share."""

    address: int
    kept: int
    set: int

    @classmethod
    def of_bits(cls, address: int, clear: int, set: int) -> "RegisterChange":
        return cls(address, _ALL_BITS & ~clear, set)


class ChangeTable(Table):
    location: Annotated[Address, between(4, _ALL_BITS, hex), Field(multiple_of=4, alias="register")]
    set: _Word = 0
    clear: _Word = 0
    value: _Word | None = Field(None, description="The whole word, so that the register is not read.")

    @property
    def change(self) -> RegisterChange:
        if self.value is None:
            return RegisterChange.of_bits(self.location, self.clear, self.set)
        return RegisterChange(self.location, 0, self.value & ~self.clear | self.set)


class DeviceTable(Table):
    address: Address
    size: Extent
    irq: Interrupts = Field([], description="The interrupt controller's number, or a list of several.")
    trigger: Literal["level", "edge"] = "level"
    dma: bool = Field(False, description="A bus master, whose driver can reach all memory.")
    compatible: Texts = Field([], description="As in a device tree. It chooses a package's driver.")
    clock_hz: Hertz | None = Field(None, description="For a driver that divides it.")


@dataclass(frozen=True)
class Device:
    name: str
    address: int  # aligned as the chip needs
    size: int  # as written; the owner is given a multiple of that alignment
    irqs: tuple[int, ...]
    trigger: Literal["level", "edge"]
    dma: bool
    compatible: tuple[str, ...]  # the most specific first
    clock_hz: int | None
    changes: tuple[RegisterChange, ...] = ()  # made only if it has a driver
    is_spare: bool = False  # a package takes it only by name
    gives_way: bool = False  # to one that a board or a script describes in its place

    @classmethod
    def described(cls, name: str, table: DeviceTable) -> "Device":
        facts = (table.trigger, table.dma, tuple(table.compatible), table.clock_hz)
        return cls(name, table.address, table.size, tuple(table.irq), *facts)

    @property
    def irq(self) -> int | None:
        return self.irqs[0] if self.irqs else None

    def collides_with(self, other: "Device") -> bool:
        overlaps = self.address < other.address + other.size and other.address < self.address + self.size
        return overlaps or self.name == other.name or not set(self.irqs).isdisjoint(other.irqs)
