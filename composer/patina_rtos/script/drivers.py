"""Gives each package that is a driver its device, and works out the divisors of that device's clock."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import prod

from patina_rtos.board import Board
from patina_rtos.device import Device
from patina_rtos.diagnostics import quote
from patina_rtos.model import Instance
from patina_rtos.package.manifest import Package
from patina_rtos.script.draft import Draft

_RATE_TOLERANCE = 0.02


def driver_key(package: Package, compatible: Sequence[str]) -> str | None:
    """The most specific of a device's strings that the package drives."""
    return next((each for each in compatible if each in package.manifest.driver), None)


def best_divisors(clock_hz: int, rate: int, spans: Sequence[Sequence[int]]) -> tuple[int, ...]:
    """One or two. Of equally good pairs, the one whose second is the largest, such as samples a bit."""
    (least, most), (second_least, second_most) = (*spans, (1, 1))[:2]
    seconds = range(second_most, second_least - 1, -1)
    pairs = ((min(max(round(clock_hz / rate / second), least), most), second) for second in seconds)
    return min(pairs, key=lambda pair: abs(clock_hz / prod(pair) - rate))[: len(spans)]


class Drivers:
    def __init__(self, draft: Draft, board: Board, devices: Mapping[str, Device]) -> None:
        self._draft, self._board, self._devices = draft, board, devices
        self._owners = {device: name for name, table in draft.components.items() for device in table.devices}

    def bind(self, name: str, instance: Instance) -> Instance:
        package = instance.package
        if not package.manifest.driver or not (device := self._choose(name, package)):
            return instance
        driver = package.manifest.driver[str(driver_key(package, device.compatible))]
        if len(device.irqs) < driver.interrupts:
            needs = f"{driver.interrupts} interrupt{'s' * (driver.interrupts > 1)}"
            message = f"package {quote(package.name)} needs {needs}, and {quote(device.name)} has fewer"
            self._draft.refuse(("component", name, "devices"), message, "list them in the device's `irq`")
        divisors: dict[str, int] = {}
        for option, spans in driver.divide.items():
            if isinstance(rate := instance.options.get(option), int):
                divisors |= zip(
                    spans, self._divide(name, device, option, rate, list(spans.values())), strict=False
                )
        companion = driver.companion and self._companion(name, package, driver.companion)
        return replace(instance, device=device.name, driver=driver, companion=companion, divisors=divisors)

    def _companion(self, name: str, package: Package, compatible: str) -> str | None:
        for device in (each.name for each in self._devices.values() if compatible in each.compatible):
            if package.is_shipped:
                self._owners.setdefault(device, name)
            if self._owners.get(device) == name:
                return device
        message = (
            f"package {quote(package.name)} also needs a device that is compatible with {quote(compatible)}"
        )
        self._draft.refuse(("component", name, "devices"), message, "name a free one in `devices`")
        return None

    def _choose(self, name: str, package: Package) -> Device | None:
        draft, board, named = self._draft, self._board, self._draft.components[name].devices
        fitting = [each for each, device in self._devices.items() if driver_key(package, device.compatible)]
        usable = [each for each in fitting if each != board.console]
        free = [each for each in usable if each not in self._owners]
        if chosen := [each for each in named if each in fitting]:
            return self._devices[chosen[0]]
        if draft.is_wrong("component", name, "devices") or not set(named) <= self._devices.keys():
            return None
        obvious = [each for each in free if not self._devices[each].is_spare]
        if not named and len(obvious) == 1 and package.is_shipped:
            self._owners[obvious[0]] = name
            return self._devices[obvious[0]]

        subject, hint = f"package {quote(package.name)}", f"it can drive {', '.join(map(quote, usable))}"
        if not usable:
            message = f"{subject} drives no device of board {board.name}" + " but its console" * bool(fitting)
            hint = f"it needs one that is compatible with {' or '.join(map(quote, package.manifest.driver))}"
        elif named:
            message = f"devices: {subject} does not drive {', '.join(map(quote, named))}"
        elif not free:
            message = f"{subject} has no free device"
            hint = ", and ".join(
                f"{quote(each)} already belongs to {quote(self._owners[each])}" for each in usable
            )
        else:
            message = f"{subject} needs `devices` to name its device"
        draft.refuse(("component", name, "devices"), message, hint)
        return None

    def _divide(
        self, name: str, device: Device, option: str, rate: int, spans: Sequence[Sequence[int]]
    ) -> tuple[int, ...]:
        draft = self._draft
        key = (
            "component",
            name,
            *["options"] * (option not in draft.components[name].model_fields_set),
            option,
        )
        if not device.clock_hz:
            draft.refuse(
                key, f"{option} needs the clock of {quote(device.name)}", "give the device a `clock_hz`"
            )
            return ()
        divisors = best_divisors(device.clock_hz, max(rate, 1), spans)
        nearest = device.clock_hz / prod(divisors)
        if abs(nearest - rate) > rate * _RATE_TOLERANCE:
            message = f"{option} = {rate} is more than 2% from any rate of {quote(device.name)} on this board"
            draft.refuse(key, message, f"the nearest is {nearest:.0f}")
        return divisors
