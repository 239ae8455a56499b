"""Checks of what a script asks for against what its board has."""

from collections.abc import Iterator

from patina_rtos import limits
from patina_rtos.board import check_devices
from patina_rtos.board_devices import staying
from patina_rtos.diagnostics import Diagnostic, quote, suggest
from patina_rtos.model import System
from patina_rtos.script.draft import Draft
from patina_rtos.units import format_duration


def check_resources(draft: Draft, system: System) -> Iterator[Diagnostic]:
    added = {name: system.devices[name] for name in draft.devices}
    known = {
        name: device if name in added else system.devices[name]
        for name, device in staying(system.board.devices, added).items()
    }
    yield from check_devices(system.board, known, added, draft.document)
    yield from _check_device_owners(draft, system)
    yield from _check_dma_memory(draft, system)
    yield from _check_threads(draft, system)
    yield from _check_resets(draft, system)


def _check_device_owners(draft: Draft, system: System) -> Iterator[Diagnostic]:
    board = system.board
    known = [*system.devices, *draft.section("device")]
    owners: dict[str, str] = {}
    for name, table in draft.components.items():
        for index, device in enumerate(table.devices or system.components[name].devices):
            key = ("component", name, "devices", index)
            if device not in known:
                yield draft.mistake(key, f"devices: unknown device {quote(device)}", suggest(device, known))
            elif device == board.console:
                yield draft.mistake(key, f"devices: {quote(device)} is the console of board {board.name}")
            elif owners.setdefault(device, name) != name:
                message = f"devices: {quote(device)} already belongs to {quote(owners[device])}"
                yield draft.mistake(key, message, "a device has one owner, which can serve the others")


def _check_dma_memory(draft: Draft, system: System) -> Iterator[Diagnostic]:
    for name, component in system.components.items():
        may_have_master = draft.is_wrong("component", name, "devices") or any(
            device not in system.devices or system.devices[device].dma for device in component.devices
        )
        if "dma_memory" in draft.section("component")[name] and not may_have_master:
            message = f"dma_memory: {quote(name)} owns no device with dma = true"
            yield draft.mistake(("component", name, "dma_memory"), message)


def _check_resets(draft: Draft, system: System) -> Iterator[Diagnostic]:
    chip = system.board.chip
    for key in () if chip.can_reset else system.reboot_keys:
        message = f"{key[-1]}: the port of chip {quote(chip.name)} cannot reset it"
        yield draft.mistake(key, message, "its folder needs a resets/, which docs/porting.md describes")
    if (longest := chip.facts.longest_watchdog) and (system.watchdog or 0) > longest:
        message = f"watchdog: that of chip {quote(chip.name)} lasts for at most {format_duration(longest)}"
        yield draft.mistake(("system", "watchdog"), message)
    for name, component in system.components.items() if system.watchdog else ():
        owned = (system.devices[device] for device in component.devices if device in system.devices)
        if chip.watchdog and any(device.address == chip.watchdog.address for device in owned):
            message = f"watchdog: the chip's watchdog is among the devices of {quote(name)}"
            yield draft.mistake(("system", "watchdog"), message, "only one of the two can have it")


def _check_threads(draft: Draft, system: System) -> Iterator[Diagnostic]:
    total = sum(component.limits.threads for component in system.components.values())
    if total > limits.THREADS:
        most = max(system.components.values(), key=lambda component: component.limits.threads)
        message = f"limits.threads add up to {total}, and the limit for a system is {limits.THREADS}"
        yield draft.mistake(("component", most.name, "limits", "threads"), message)
