"""Chips: one folder each, shipped or the user's own, with a chip.toml."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from patina_rtos.cpus import CPUS, Cpu
from patina_rtos.device import ChangeTable, Device, DeviceTable, Hertz, RegisterChange
from patina_rtos.diagnostics import CompositionError, Diagnostic, quote, raise_if_any, suggest
from patina_rtos.document import Document
from patina_rtos.files import visible_files
from patina_rtos.paths import shipped
from patina_rtos.regions import is_region, round_up
from patina_rtos.tables import (
    Address,
    Duration,
    Extent,
    Table,
    Text,
    between,
    check_name,
    check_version,
    show,
    validate,
)

FORMAT_VERSION = 1
_FILE = "chip.toml"
#: The kernel's number for an interrupt fits a byte.
_LAST_INTERRUPT = 255
_Irq = Annotated[int, between(0, _LAST_INTERRUPT)]


def _word(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][\w.-]*", text, re.ASCII):
        raise ValueError("may use only letters, digits, '_', '.' and '-'")
    return text


#: It goes on a tool's command line, where a comma or a dash would begin an option.
Word = Annotated[str, AfterValidator(_word)]


class _Span(Table):
    address: Address
    size: Extent

    @property
    def range(self) -> range:
        return range(self.address, self.address + self.size)


class _Kept(_Span):
    description: Text


class _Interrupts(Table):
    first: _Irq
    last: _Irq
    alarm: _Irq | None = None  # without it, SysTick


class _Console(Table):
    compatible: Text  # what the chip's console_uart.h drives
    fifo: Annotated[int, between(1, 4096)]  # the bytes that it takes at once


class EmulatedFlash(Table):
    drive: Annotated[int, between(0, 255)]  # QEMU's index of it
    size: Extent


class _Emulator(Table):
    qemu_machine: Word
    serial_ports: list[Text] = Field(min_length=1)
    nor_flash: EmulatedFlash | None = None
    timer_hz: Hertz | None = None  # the only rate at which a board keeps time in QEMU


class Bootgen(Table):
    architecture: Word
    family: Text
    part: Text  # in the name of each of its FPGAs
    loader_size: Extent  # what the boot ROM fills with the FSBL, from address 0


class PinField(Table):
    """Some bits for each pin, `stride` bits apart. Each `group` of pins has registers of its own."""

    location: Annotated[Address, Field(multiple_of=4, alias="register")]
    stride: Annotated[int, between(1, 1 << 16)]
    shift: Annotated[int, between(0, 31)] = 0
    bits: Annotated[int, between(1, 32)]
    group: Annotated[int, between(1, 1 << 16)] = 1 << 16
    group_stride: Annotated[Address, Field(multiple_of=4)] = 0

    def change(self, pin: int, value: int) -> RegisterChange:
        word, shift = divmod(pin % self.group * self.stride + self.shift, 32)
        address = self.location + pin // self.group * self.group_stride + 4 * word
        return RegisterChange.of_bits(address, (1 << self.bits) - 1 << shift, value << shift)


class _Pins(Table):
    count: Annotated[int, between(0, 1024)]
    ports: list[Word] = Field([])  # of equal size
    field: dict[Text, PinField] = Field({})

    @property
    def names(self) -> dict[str, int]:
        width = self.count // max(len(self.ports), 1)
        return {f"{port}{n}": i * width + n for i, port in enumerate(self.ports) for n in range(width)}


class _ChipDevice(DeviceTable):
    clock: Word | None = None  # a board gives its rate, as NAME_clock_hz
    enable: list[ChangeTable] = Field([])
    reset: list[ChangeTable] = Field([])
    spare: bool = False
    gives_way: bool = False


class _ChipFile(Table):
    version: int
    description: Text
    cpu: Text
    protection: Literal["mmu", "mpu"]
    cycles_per_tick: Annotated[int, between(1, 1000)]  # of the timer
    ram: list[_Span] = Field(min_length=1)
    flash: _Span | None = None
    peripherals: _Span | None = None
    interrupts: _Interrupts
    console: _Console
    longest_watchdog: Duration | None = None
    #: Keys of a board's file that the chip's C needs, with their values. The first is the default.
    from_board: dict[Text, Annotated[list[Address], Field(min_length=1)]] = Field({})
    emulator: _Emulator | None = None
    bootgen: Bootgen | None = None
    unlock: list[ChangeTable] = Field([])
    lock: list[ChangeTable] = Field([])
    pins: _Pins = Field(default_factory=lambda: _Pins(count=0, ports=[], field={}))
    kept: dict[Text, _Kept]
    device: dict[str, _ChipDevice]


@dataclass(frozen=True)
class Chip:
    folder: Path
    cpu: Cpu
    facts: _ChipFile
    devices: Mapping[str, Device]

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def is_shipped(self) -> bool:
        return self.folder in shipped_chips().values()

    @property
    def watchdog(self) -> Device | None:
        """Unless it is among `kept`. A driver may have it in a system that does not use it."""
        return self.devices.get("watchdog")

    @property
    def can_reset(self) -> bool:
        return bool(self.files("resets/*.c"))

    def files(self, pattern: str) -> list[Path]:
        return visible_files(self.folder, pattern)

    @property
    def ram(self) -> list[range]:
        return sorted((bank.range for bank in self.facts.ram), key=lambda bank: bank.start)

    @property
    def flash(self) -> range:
        """Empty if code runs from RAM."""
        return self.facts.flash.range if self.facts.flash else range(0)

    @property
    def device_irqs(self) -> range:
        return range(self.facts.interrupts.first, self.facts.interrupts.last + 1)

    @property
    def serial_ports(self) -> list[int]:
        """Their addresses, in the emulator's order."""
        names = self.facts.emulator.serial_ports if self.facts.emulator else []
        return [self.devices[name].address for name in names]

    def check_devices(
        self, known: Mapping[str, Device], added: Mapping[str, Device], ram_end: int = 0
    ) -> Iterator[tuple[str, str, str]]:
        """Owning one of `added` gives no hold on RAM, on the kernel's registers or on another device.

        Gives the device and the key of each mistake, with the message.
        """
        taken = {"RAM": range(ram_end)}
        taken |= {f"{k.description}, which the kernel keeps": k.range for k in self.facts.kept.values()}
        irqs: dict[int, str] = {}
        for name, device in (*known.items(), *added.items()):
            if added.get(name) is device:
                problems = (*self._check_registers(device, taken), *self._check_interrupts(device, irqs))
                yield from ((name, key, f"device {quote(name)}: {problem}") for key, problem in problems)
            taken[f"device {quote(name)}"] = range(device.address, device.address + device.size)
            irqs = dict.fromkeys(device.irqs, name) | irqs

    def _check_registers(self, device: Device, taken: Mapping[str, range]) -> Iterator[tuple[str, str]]:
        start, end, unit = device.address, device.address + device.size, self.cpu.device_alignment
        if start % unit:
            page = "a page of " * (self.cpu.protection == "mmu")
            yield "address", f"address {start:#x} is not aligned to {page}{unit} bytes"
        elif self.cpu.protection == "mpu" and not is_region(start, round_up(device.size, unit)):
            rule = "make it a power of two, and the address a multiple of it"
            yield "size", f"no region of the MPU covers exactly {device.size:#x} bytes at {start:#x}: {rule}"
        if end > 1 << 32:
            yield "size", f"size {device.size:#x} reaches past the end of the address space"
        for what, span in taken.items():
            if start < span.stop and span.start < end:
                yield "address", f"address {start:#x} overlaps {what} ({span.start:#x} to {span.stop - 1:#x})"

    def _check_interrupts(self, device: Device, taken: Mapping[int, str]) -> Iterator[tuple[str, str]]:
        for index, irq in enumerate(device.irqs):
            if irq not in self.device_irqs:
                yield "irq", f"irq = {show(irq)} must be from {self.device_irqs[0]} to {self.device_irqs[-1]}"
            elif irq == self.facts.interrupts.alarm:
                yield "irq", f"irq = {irq} belongs to the kernel's timer"
            elif irq in taken:
                yield "irq", f"irq = {irq} already belongs to device {quote(taken[irq])}"
            elif irq in device.irqs[:index]:
                yield "irq", f"irq = {irq} is listed twice"


def shipped_chips() -> dict[str, Path]:
    return shipped("chips", _FILE)


def find_chip(name: str, named_in: Document) -> Chip:
    """A shipped chip by its name, or a folder relative to the board file."""
    folder = shipped_chips().get(name) or Path(os.path.realpath(named_in.path.parent / name))
    if not os.path.isfile(folder / _FILE):
        message = f"soc = {quote(name)} is neither a shipped chip nor a folder with a {_FILE}"
        raise CompositionError(Diagnostic(named_in.where("soc"), message, suggest(name, shipped_chips())))
    return load_chip(folder)


def load_chip(folder: Path) -> Chip:
    return (_read_shipped if folder in shipped_chips().values() else _read)(folder)


def _read(folder: Path) -> Chip:
    document = Document(folder / _FILE)
    check_version(document, "chip files", range(1, FORMAT_VERSION + 1))
    file = validate(_ChipFile, document, document.values)
    if file.cpu not in CPUS:
        message = f"cpu = {quote(file.cpu)} is not one that the kernel runs on"
        raise CompositionError(Diagnostic(document.where("cpu"), message, suggest(file.cpu, CPUS)))
    devices = {
        name: replace(
            Device.described(name, table),
            changes=tuple(step.change for step in (*table.enable, *table.reset)),
            is_spare=table.spare,
            gives_way=table.gives_way,
        )
        for name, table in file.device.items()
    }
    chip = Chip(folder, CPUS[file.cpu], file, devices)
    raise_if_any(Diagnostic(document.where(*key), message) for key, message in _check(chip))
    mistakes = [
        Diagnostic(document.where("device", name, key), message)
        for name, key, message in chip.check_devices({}, devices)
    ]
    raise_if_any([*mistakes, *(each for name in devices for each in check_name(document, "device", name))])
    return chip


_read_shipped = cache(_read)


def _check(chip: Chip) -> Iterator[tuple[tuple[str, ...], str]]:
    file, cpu = chip.facts, chip.cpu
    if file.protection != cpu.protection:
        yield ("protection",), f"protection must be {quote(cpu.protection)} with a {cpu.name}"
    needed, useless = ("peripherals", "flash") if cpu.protection == "mmu" else ("flash", "peripherals")
    if not getattr(file, needed):
        yield ("cpu",), f"with a {cpu.name} the file needs the key {quote(needed)}"
    if getattr(file, useless):
        yield (useless,), f"{useless} has no meaning with a {cpu.name}"
    first, last, most = file.interrupts.first, file.interrupts.last, _LAST_INTERRUPT - cpu.first_irq
    if not (first + cpu.first_irq > 0 and first <= last <= most and (file.interrupts.alarm or 0) <= last):
        least = int(cpu.first_irq == 0)
        rule = f"{least} <= first <= last <= {most}, and alarm <= last"
        yield ("interrupts",), f"interrupts must have {rule}"
    if file.interrupts.alarm is None and cpu.protection == "mmu":
        yield ("interrupts",), f"with a {cpu.name}, interrupts needs the key 'alarm'"
    for table, names in (("kept", file.kept), ("from_board", file.from_board)):
        for name in (name for name in names if not re.fullmatch(r"[a-z][a-z0-9_]*", name)):
            yield (table, name), f"the name {quote(name)} may use only small letters, digits and '_'"
    for name, field in file.pins.field.items():
        if any((pin % field.group * field.stride + field.shift) % 32 + field.bits > 32 for pin in range(32)):
            yield ("pins", "field", name), f"the field {quote(name)} would lie across two registers"
    for name in file.emulator.serial_ports if file.emulator else ():
        if name not in file.device:
            yield ("emulator", "serial_ports"), f"serial_ports: the chip has no device {quote(name)}"
    if not os.path.isfile(chip.folder / "console_uart.h"):
        yield ("console",), "the console needs a console_uart.h beside this file"
