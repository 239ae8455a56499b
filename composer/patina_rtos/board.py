"""Boards: one data file each, built in or the user's own."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Annotated, Literal

from patina_rtos.diagnostics import CompositionError, Diagnostic, quote, raise_if_any, suggest
from patina_rtos.document import Document
from patina_rtos.paths import SOURCE_ROOT
from patina_rtos.regions import LEAST_UNIT, is_region, round_up
from patina_rtos.soc import SOCS, Soc
from patina_rtos.tables import (
    Address,
    DeviceTable,
    LimitsTable,
    Memory,
    Size,
    Stack,
    Table,
    Text,
    Validated,
    between,
    check_name,
    show,
    size_between,
)
from patina_rtos.units import format_size

DEFAULT_BOARD = "qemu-zynq"
FORMAT_VERSION = 1

_VECTOR_ALIGNMENT = 1 << 10


@dataclass(frozen=True)
class Limits:
    threads: int
    locks: int
    channels: int
    timers: int
    events: int
    signals: int
    regions: int


@dataclass(frozen=True)
class Device:
    name: str
    address: int  # aligned as the chip needs
    size: int  # as written; the owner is given a multiple of that alignment
    irq: int | None
    trigger: Literal["level", "edge"]
    dma: bool
    compatible: tuple[str, ...] = ()  # the most specific first
    clock_hz: int | None = None
    labels: Mapping[str, int] = field(default_factory=dict)  # names for its pins or channels


@dataclass(frozen=True)
class Board:
    name: str
    description: str
    cpu: str
    soc: str  # a key of soc.SOCS
    ram_base: int  # without flash, where the image loads
    ram_end: int  # exclusive
    flash_base: int
    flash_end: int
    compact: bool  # small tables, where others have fast ones
    block_size: int  # with an MPU, the unit in which the composer places everything
    page_size: int
    call_size: int
    timer_hz: int
    uart_clock_hz: int
    console: str  # a key of `devices`
    semihosting: bool  # how the system ends, and sends a trace
    emulated: bool  # an instruction takes 1 ns, and no loader starts the image
    benchmarked_in_qemu: bool  # otherwise `patina bench` only builds an image
    cycle_counter: bool  # open to every component
    led: int | None  # an MIO pin
    stack: int  # with `memory` and `limits`, a component's defaults
    memory: int
    limits: Limits
    devices: Mapping[str, Device]

    @property
    def chip(self) -> Soc:
        return SOCS[self.soc]

    def pages(self, size: int) -> int:
        return -(-size // self.page_size)


class _Defaults(Table):
    stack: Stack
    memory: Memory
    limits: LimitsTable


class _BoardFile(Table):
    version: int
    description: Text
    cpu: Literal["cortex-a9", "cortex-m4"]
    soc: Literal["zynq7000", "mps2"]
    ram_base: Address
    ram_end: Address
    flash_base: Address = 0
    flash_end: Address = 0
    compact: bool = False
    block_size: Annotated[Size, size_between(LEAST_UNIT, 4096)] = LEAST_UNIT
    page_size: Size
    call_size: Annotated[Size, size_between(256, 4096)]
    timer_hz: Annotated[int, between(10**6, 10**9)]
    uart_clock_hz: Annotated[int, between(10**6, 10**9)]
    console: Text
    semihosting: bool = False
    emulated: bool | None = None
    cycle_counter: bool = False
    led: Annotated[int, between(0, 53)] | None = None
    defaults: _Defaults
    device: dict[str, DeviceTable]


def built_in_boards() -> dict[str, Path]:
    return {path.stem: path for path in sorted((SOURCE_ROOT / "boards").glob("*.toml"))}


def load_board(board: str = DEFAULT_BOARD, named_in: Document | None = None) -> Board:
    """A built-in board by name, or a board file relative to the script that names it, if one does."""
    folder = named_in.path.parent if named_in else Path()
    built_in = built_in_boards()
    if board in built_in:
        return _read(built_in[board])
    if os.path.isfile(folder / board):
        return _read((folder / board).resolve())
    message = f"board {quote(board)} is neither a built-in board nor a file"
    where = named_in.where("system", "board") if named_in else None
    raise CompositionError(Diagnostic(where, message, suggest(board, built_in)))


def emulated_boards(soc: str) -> list[Board]:
    """The built-in boards that are QEMU's model of a chip, by name."""
    boards = map(load_board, sorted(built_in_boards()))
    return [board for board in boards if board.emulated and board.soc == soc]


def _is_built_in_emulator(path: Path) -> bool:
    """Their files do not say so, or a copy that was meant for silicon would get an emulator's bounds."""
    return path.stem.startswith("qemu-") and path.resolve() in map(Path.resolve, built_in_boards().values())


def _device(file: _BoardFile, name: str, table: DeviceTable) -> Device:
    soc = SOCS[file.soc]
    kind = soc.compatible.get(table.address)
    return Device(
        name,
        **table.model_dump(),
        compatible=(kind,) if kind else (),
        clock_hz=file.uart_clock_hz if table.address in soc.uarts else None,
        labels={"led": file.led}
        if file.led is not None and table.address in soc.driven.get("gpio", ())
        else {},
    )


def _read(path: Path) -> Board:
    document = Document(path)
    if document.values.get("version") != FORMAT_VERSION:
        message = f"this composer reads only board files with 'version = {FORMAT_VERSION}'"
        raise CompositionError(Diagnostic(document.where("version"), message))
    validated = Validated(_BoardFile, document, (), document.values)
    raise_if_any(validated.diagnostics)
    file = validated.table
    assert file is not None

    limits = file.defaults.limits.model_dump(exclude_none=True)
    raise_if_any(
        Diagnostic(document.where("defaults", "limits"), f"[defaults.limits] needs the key '{limit.name}'")
        for limit in fields(Limits)
        if limit.name not in limits
    )
    emulated = bool(file.emulated) or _is_built_in_emulator(path)
    board = Board(
        name=path.stem,
        emulated=emulated,
        benchmarked_in_qemu=emulated or (file.semihosting and file.emulated is None),
        stack=file.defaults.stack,
        memory=file.defaults.memory,
        limits=Limits(**limits),
        devices={name: _device(file, name, table) for name, table in file.device.items()},
        **file.model_dump(exclude={"version", "emulated", "defaults", "device"}),
    )
    raise_if_any([*_check_board(board, document), *check_devices(board, {}, board.devices, document)])
    return board


def _check_memory(board: Board) -> Iterator[tuple[str, str]]:
    soc = board.chip
    if board.page_size not in soc.page_sizes or board.page_size & (board.page_size - 1):
        least, most = soc.page_sizes[0], soc.page_sizes[-1]
        allowed = least if least == most else f"a power of two from {least} to {most}"
        yield "page_size", f"page_size must be {allowed} on {board.soc}"
    unit = 8 * board.page_size if soc.flash else 1 << 20
    for key, address in (("ram_base", board.ram_base), ("ram_end", board.ram_end)):
        if unit and address % unit:
            yield key, f"{key} = {address:#x} is not a multiple of {format_size(unit)}"
    if board.ram_base == 0 and not soc.flash:
        yield "ram_base", "ram_base must be at least 1M: loaders keep what is below"
    bank = next((bank for bank in soc.ram if board.ram_base < bank.stop), soc.ram[-1])
    if board.ram_base < bank.start:
        yield "ram_base", f"ram_base = {board.ram_base:#x} is not in RAM; the next begins at {bank.start:#x}"
    if not board.ram_base < board.ram_end <= bank.stop:
        yield "ram_end", f"ram_end = {board.ram_end:#x} must be above ram_base and at most {bank.stop:#x}"
    if not soc.flash:
        for key in (key for key in ("flash_base", "flash_end", "compact") if getattr(board, key)):
            yield key, f"{key} is for a chip that runs its code from flash, which {board.soc} does not"
    elif not board.flash_end:
        yield "soc", f"{board.soc} runs its code from flash, so the file needs the key 'flash_end'"
    elif board.flash_base not in soc.flash:
        span = f"{soc.flash.start:#x} to {soc.flash.stop - 1:#x}"
        yield "flash_base", f"flash_base = {board.flash_base:#x} is not in the flash of {board.soc} ({span})"
    elif board.flash_base % _VECTOR_ALIGNMENT:
        yield "flash_base", f"flash_base = {board.flash_base:#x} is not a multiple of 1K"
    elif not board.flash_base < board.flash_end <= soc.flash.stop:
        limits = f"above flash_base and at most {soc.flash.stop:#x}"
        yield "flash_end", f"flash_end = {board.flash_end:#x} must be {limits}"


def _check_board(board: Board, document: Document) -> Iterator[Diagnostic]:
    soc = board.chip
    for name in board.devices:
        yield from check_name(document, "device", name)
    yield from (Diagnostic(document.where(key), message) for key, message in _check_memory(board))
    if board.cpu != soc.cpu:
        yield Diagnostic(document.where("cpu"), f"cpu must be {quote(soc.cpu)} on {board.soc}")
    for key, size in (("call_size", board.call_size), ("block_size", board.block_size)):
        if size & (size - 1):
            yield Diagnostic(document.where(key), f"{key} = {size} is not a power of two")
    uarts = [name for name, device in board.devices.items() if device.address in soc.uarts]
    if board.console not in uarts:
        message = f"console = {quote(board.console)} is not one of the board's UARTs"
        yield Diagnostic(document.where("console"), message, suggest(board.console, uarts))
    elif board.devices[board.console].irq is None:
        message = f"device {quote(board.console)} needs the key 'irq': the console sends by interrupt"
        yield Diagnostic(document.where("device", board.console), message)
    if board.cycle_counter and soc.protection == "mpu":
        message = f"cycle_counter: a {soc.cpu} cannot open its counter to components"
        yield Diagnostic(document.where("cycle_counter"), message)
    if board.led is not None and "gpio" not in soc.driven:
        yield Diagnostic(document.where("led"), f"led is a pin of the gpio driver, which {board.soc} lacks")


def check_devices(
    board: Board, known: Mapping[str, Device], added: Mapping[str, Device], document: Document
) -> Iterator[Diagnostic]:
    """Owning one of `added` gives no hold on RAM, on the kernel's registers or on another device."""
    soc = board.chip
    taken = {} if soc.flash else {"RAM": range(board.ram_end)}
    taken |= {f"{what}, which the kernel keeps": pages for what, pages in soc.kernel_pages.items()}
    irqs: dict[int, str] = {}

    def problems(device: Device) -> Iterator[tuple[str, str]]:
        start, end = device.address, device.address + device.size
        if start % soc.device_alignment:
            unit = "a page of " * (soc.protection == "mmu") + f"{soc.device_alignment} bytes"
            yield "address", f"address {start:#x} is not aligned to {unit}"
        elif soc.protection == "mpu" and not is_region(start, round_up(device.size, soc.device_alignment)):
            rule = "make it a power of two, and the address a multiple of it"
            yield "size", f"no region of the MPU covers exactly {device.size:#x} bytes at {start:#x}: {rule}"
        if end > 1 << 32:
            yield "size", f"size {device.size:#x} reaches past the end of the address space"
        for what, span in taken.items():
            if start < span.stop and span.start < end:
                yield "address", f"address {start:#x} overlaps {what} ({span.start:#x} to {span.stop - 1:#x})"
        if device.irq is not None and device.irq not in soc.device_irqs:
            yield (
                "irq",
                f"irq = {show(device.irq)} must be from {soc.device_irqs[0]} to {soc.device_irqs[-1]}",
            )
        elif device.irq in soc.kernel_irqs:
            yield "irq", f"irq = {device.irq} belongs to the kernel's timer"
        elif device.irq in irqs:
            yield "irq", f"irq = {device.irq} already belongs to device {quote(irqs[device.irq])}"

    def claim(device: Device) -> None:
        taken[f"device {quote(device.name)}"] = range(device.address, device.address + device.size)
        if device.irq is not None:
            irqs.setdefault(device.irq, device.name)

    for device in known.values():
        claim(device)
    for name, device in added.items():
        if name in known:
            yield Diagnostic(
                document.where("device", name), f"board {board.name} already has a device {quote(name)}"
            )
            continue
        for key, problem in problems(device):
            yield Diagnostic(document.where("device", name, key), f"device {quote(name)}: {problem}")
        claim(device)
