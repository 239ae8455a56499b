"""The devices of a board: its chip's, with the clocks and pins that the board gives them, and its own."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Literal

from pydantic import Field

from patina_rtos.chip import Chip
from patina_rtos.device import Device, DeviceTable, Hertz, Interrupts, RegisterChange
from patina_rtos.diagnostics import Diagnostic, quote, raise_if_any, suggest
from patina_rtos.document import Document
from patina_rtos.tables import Address, Extent, Table, Text, Texts, show

_RATES = range(1, 10**9 + 1)


class BoardDeviceTable(Table):
    """A device of the board's own, or what the board changes of one of the chip's."""

    address: Address | None = None
    size: Extent | None = None
    irq: Interrupts = Field([])
    trigger: Literal["level", "edge"] = "level"
    dma: bool = False
    compatible: Texts = Field([])
    clock_hz: Hertz | None = None
    pins: list[dict[Text, int]] = Field([])


def clocked_devices(chip: Chip, rates: Mapping[str, object], document: Document) -> dict[str, Device]:
    """`rates` has the board file's keys that end in _clock_hz."""
    keys = {name: f"{table.clock}_clock_hz" for name, table in chip.facts.device.items() if table.clock}
    mistakes, known = [], {}
    for key, rate in rates.items():
        if key not in keys.values():
            hint = suggest(key, dict.fromkeys(keys.values()))
            mistakes.append(Diagnostic(document.where(key), f"unknown key {quote(key)} in the file", hint))
        elif type(rate) is int and rate in _RATES:
            known[key] = rate
        else:
            message = f"{key} = {show(rate)} must be a whole number from {_RATES[0]} to {_RATES[-1]}"
            mistakes.append(Diagnostic(document.where(key), message))
    missing = (key for key in keys.values() if key not in rates)
    raise_if_any(
        mistakes or (Diagnostic(document.where(), f"the file needs the key {quote(k)}") for k in missing)
    )
    return {
        name: replace(device, clock_hz=known[keys[name]]) if name in keys else device
        for name, device in chip.devices.items()
    }


def staying(known: Mapping[str, Device], added: Mapping[str, Device]) -> dict[str, Device]:
    """A chip's file may gain a device that older scripts describe for themselves."""
    return {
        name: device
        for name, device in known.items()
        if not (device.gives_way and any(map(device.collides_with, added.values())))
    }


def recognise(
    known: Mapping[str, Device], added: Mapping[str, Device], chip_devices: Mapping[str, Device]
) -> dict[str, Device]:
    """Both kinds together. One of `added` that is at the address of a chip's device is completed from that.

    Files that list only a device's first interrupt have given the others to further devices, and still may.
    """
    by_address = {device.address: device for device in chip_devices.values()}
    listed = {irq for device in added.values() for irq in device.irqs}

    def with_spare(device: Device, irqs: tuple[int, ...]) -> Device:
        return replace(device, irqs=(*irqs[:1], *(irq for irq in irqs[1:] if irq not in listed)))

    def completed(device: Device) -> Device:
        if not (original := by_address.get(device.address)):
            return device
        device = replace(
            device,
            compatible=device.compatible or original.compatible,
            clock_hz=device.clock_hz or original.clock_hz,
            changes=original.changes,
            is_spare=original.is_spare,
        )
        if len(device.irqs) == 1 and device.irq in original.irqs:
            return with_spare(device, tuple(dict.fromkeys((*device.irqs, *original.irqs))))
        return device

    return {name: with_spare(device, device.irqs) for name, device in staying(known, added).items()} | {
        name: completed(device) for name, device in added.items()
    }


def board_devices(
    chip: Chip, chip_devices: Mapping[str, Device], tables: Mapping[str, BoardDeviceTable], document: Document
) -> dict[str, Device]:
    """In version 1 a board has only the devices that its file lists."""
    known = {} if document.values["version"] == 1 else dict(chip_devices)
    added, mistakes = {}, list(_check_pins(chip, tables, document))
    for name, table in tables.items():
        given = table.model_dump(exclude_unset=True, exclude={"pins"})
        if name in known:
            own = chip.facts.device[name].model_dump(include=set(DeviceTable.model_fields))
            given = own | {"clock_hz": known[name].clock_hz} | given
            known[name] = replace(Device.described(name, DeviceTable(**given)), changes=known[name].changes)
        elif missing := [key for key in ("address", "size") if key not in given]:
            message = f"[device.{name}] needs the key {quote(missing[0])}"
            mistakes.append(Diagnostic(document.where("device", name), message, suggest(name, known)))
        else:
            added[name] = Device.described(name, DeviceTable(**given))
    raise_if_any(mistakes)
    devices = recognise(known, added, chip_devices)
    for name, table in tables.items():
        devices[name] = replace(devices[name], changes=(*_pin_changes(chip, table), *devices[name].changes))
    return devices


def _pin_changes(chip: Chip, table: BoardDeviceTable) -> Iterator[RegisterChange]:
    """In the order of the chip's fields."""
    for pin in table.pins:
        fields = chip.facts.pins.field.items()
        yield from (field.change(pin["number"], pin[name]) for name, field in fields if name in pin)


def _check_pins(
    chip: Chip, tables: Mapping[str, BoardDeviceTable], document: Document
) -> Iterator[Diagnostic]:
    ranges = {name: range(1 << field.bits) for name, field in chip.facts.pins.field.items()}
    ranges["number"] = range(chip.facts.pins.count)
    owners: dict[int, str] = {}
    for name, table in tables.items():
        for index, pin in enumerate(table.pins):
            problems: list[tuple[str, str | None]] = []
            if not ranges["number"]:
                problems.append((f"{chip.name} has no pins to set up", None))
            elif "number" not in pin:
                problems.append(("each pin needs the key 'number'", None))
            elif owners.setdefault(pin["number"], name) != name:
                problems.append(
                    (f"pin {pin['number']} already belongs to {quote(owners[pin['number']])}", None)
                )
            for key, value in () if problems else pin.items():
                if key not in ranges:
                    problems.append((f"unknown key {quote(key)}", suggest(key, ranges)))
                elif value not in ranges[key]:
                    problems.append((f"{key} = {show(value)} must be from 0 to {ranges[key][-1]}", None))
            for problem, hint in problems:
                yield Diagnostic(document.where("device", name, "pins", index), f"pins: {problem}", hint)
