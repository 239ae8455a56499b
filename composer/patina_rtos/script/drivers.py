"""The shipped drivers. `driver = "NAME"` expands to the keys of an ordinary component."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from patina_rtos.diagnostics import Diagnostic, quote
from patina_rtos.limits import GPIO_PINS
from patina_rtos.model import Component, System
from patina_rtos.paths import SOURCE_ROOT
from patina_rtos.script.draft import Draft
from patina_rtos.soc import SOCS

_DEFAULT_BAUD = 115200
_BAUD_TOLERANCE = 0.02
_BANK_STARTS = (0, 32, 54, 86, GPIO_PINS)


def expand_drivers(draft: Draft, system: System) -> System:
    components = dict(system.components)
    for name, table in draft.components.items():
        if table.driver:
            components[name] = _expand(draft, system, components[name])
        if "led" in table.pins.write + table.pins.read and system.board.led is not None:
            defines = {**components[name].defines, "GPIO_LED": str(system.board.led)}
            components[name] = replace(components[name], defines=defines)
    draft.diagnostics += _check_keys(draft, system)
    draft.diagnostics += _check_pins(draft, system)
    return replace(system, components=components)


def _expand(draft: Draft, system: System, driver: Component) -> Component:
    folder = SOURCE_ROOT / "packages" / str(driver.driver)
    device = _choose_device(draft, system, driver)
    defines = {"DEVICE_NAME": f'"{device}"', "INTERRUPT_PRIORITY": str(driver.priority)}
    locks = 0
    if driver.driver == "uart":
        defines |= _uart_divisors(draft, system, driver.name)
        locks = 4
    elif driver.driver == "gpio":
        defines["GPIO_GRANTS"] = "".join(_grants(draft, system, driver.name))
        locks = GPIO_PINS + 1
    limits = replace(
        driver.limits, locks=max(driver.limits.locks, locks), threads=max(driver.limits.threads, 2)
    )
    return replace(
        driver,
        sources=tuple(sorted(folder.glob("*.c"))),
        provides=(folder / "include" / f"{driver.driver}.h",),
        include=(*driver.include, folder / "include", SOURCE_ROOT / "lib"),
        defines={**driver.defines, **defines},
        devices=(device,) if device else (),
        limits=limits,
    )


def _choose_device(draft: Draft, system: System, driver: Component) -> str:
    addresses = system.board.chip.driven.get(str(driver.driver), ())
    fitting = [
        name
        for name, device in system.devices.items()
        if device.address in addresses and name != system.board.console
        if device.irq is not None or driver.driver == "leds"
    ]
    wanted = list(driver.devices) or fitting[:1]
    if len(wanted) == 1 and wanted[0] in fitting:
        return wanted[0]
    hint = f"on board {system.board.name} it can drive {', '.join(map(quote, fitting)) or 'none'}"
    message = f"the {driver.driver} driver needs one device of its kind that is not the console"
    if not addresses:
        chips = " or ".join(name for name, soc in SOCS.items() if driver.driver in soc.driven)
        message = f"there is no {driver.driver} driver for the chip of board {system.board.name}"
        hint = f"take a board whose chip is {chips}, or write a driver with `sources` and `devices`"
    draft.diagnostics.append(draft.mistake(("component", driver.name, "devices"), message, hint))
    return ""


def _uart_divisors(draft: Draft, system: System, name: str) -> dict[str, str]:
    """baud = clock / (divisor * samples). Of equally good pairs, the one with the most samples a bit."""
    baud, clock = draft.components[name].baud or _DEFAULT_BAUD, system.board.uart_clock_hz
    pairs = [(min(max(round(clock / baud / samples), 2), 0xFFFF), samples) for samples in range(255, 4, -1)]
    divisor, samples = min(pairs, key=lambda pair: abs(clock / (pair[0] * pair[1]) - baud))
    nearest = clock / (divisor * samples)
    if abs(nearest - baud) > baud * _BAUD_TOLERANCE:
        message = f"baud = {baud} is more than 2% from any rate of board {system.board.name}"
        draft.diagnostics.append(
            draft.mistake(("component", name, "baud"), message, f"the nearest is {nearest:.0f}")
        )
    return {"CLOCK_DIVISOR": str(divisor), "SAMPLES_PER_BIT": str(samples)}


def _grants(draft: Draft, system: System, driver: str) -> Iterator[str]:
    """Initialisers of `struct grant` in components/gpio/gpio.c."""

    def masks(pins: list[int | str]) -> str:
        numbers = {_number(system, pin) for pin in pins}
        banks = (range(*ends) for ends in pairwise(_BANK_STARTS))
        return ",".join(hex(sum(1 << pin - bank.start for pin in bank if pin in numbers)) for bank in banks)

    for name, table in draft.components.items():
        if driver in system.components[name].servers:
            readable, writable = masks(table.pins.write + table.pins.read), masks(table.pins.write)
            yield f'{{"{name}",{{{readable}}},{{{writable}}}}},'


def _number(system: System, pin: int | str) -> int | None:
    return pin if isinstance(pin, int) else system.board.led


def _check_keys(draft: Draft, system: System) -> Iterator[Diagnostic]:
    for name, table in draft.components.items():
        key = ("component", name)
        if table.driver:
            for own in {"sources", "provides"} & table.model_fields_set:
                yield draft.mistake((*key, own), f"{own}: a component with `driver` gets these from Patina")
            if system.exit_with == name:
                yield draft.mistake(("system", "exit_with"), f"exit_with: driver {quote(name)} never ends")
        elif not (table.sources or draft.is_wrong(*key, "sources") or draft.is_wrong(*key, "driver")):
            yield draft.mistake(key, f"[component.{name}] needs the key 'sources'")
        if table.baud and table.driver != "uart" and not draft.is_wrong(*key, "driver"):
            yield draft.mistake((*key, "baud"), 'baud belongs to a component with driver = "uart"')


def _check_pins(draft: Draft, system: System) -> Iterator[Diagnostic]:
    drivers = {
        name
        for name, table in draft.components.items()
        if table.driver == "gpio" or draft.is_wrong("component", name, "driver")
    }
    writers: dict[int, str] = {}
    for name, table in draft.components.items():
        key = ("component", name, "pins")
        if (table.pins.write or table.pins.read) and drivers.isdisjoint(system.components[name].servers):
            yield draft.mistake(key, f'pins: {quote(name)} uses no component with driver = "gpio"')
        for right, pins in (("write", table.pins.write), ("read", table.pins.read)):
            for index, pin in enumerate(pins):
                number, position = _number(system, pin), (*key, right, index)
                if number is None:
                    message = f"pins: board {system.board.name} has no LED on a pin of the processor"
                    yield draft.mistake(position, message, "give a pin's number")
                elif right == "write" and writers.setdefault(number, name) != name:
                    message = f"pins: {quote(writers[number])} already writes pin {number}"
                    yield draft.mistake(position, message, "a pin has one writer")
