"""A component's `handlers`, and the translator that they bring into a system."""

from collections.abc import Iterator
from dataclasses import replace

from patina_rtos import limits
from patina_rtos.diagnostics import Diagnostic, quote, suggest
from patina_rtos.model import Component, System, Use
from patina_rtos.script.draft import Draft
from patina_rtos.specialists import TRANSLATOR

#: The kernel's instructions in each `min_interval`.
_LEAST_FOR_A_STUCK_LINE = 200


def check_handlers(draft: Draft, system: System) -> Iterator[Diagnostic]:
    keys = [
        ("component", c.name, "handlers", device) for c in system.components.values() for device in c.handlers
    ]
    for key in keys:
        owned, device = system.components[key[1]].devices, key[-1]
        if device not in owned and not draft.is_wrong(*key[:2], "devices"):
            message = f"handlers: {quote(device)} is not among the devices of {quote(key[1])}"
            yield draft.mistake(key, message, suggest(device, owned) if owned else "add it to `devices`")
        elif device in system.devices and not system.devices[device].irqs:
            yield draft.mistake(key, f"handlers: device {quote(device)} has no interrupt")
    if len(keys) > limits.HANDLERS:
        yield draft.mistake(keys[limits.HANDLERS], f"a system can have at most {limits.HANDLERS} handlers")
    chip = system.board.chip
    if keys and chip.cpu.protection == "mmu" and not chip.files("handlers/*.c"):
        message = f"handlers: the port of chip {quote(chip.name)} has no support for them"
        yield draft.mistake(keys[0], message, "its folder needs a handlers/, which docs/porting.md describes")
    if keys and TRANSLATOR in draft.section("component"):
        message = f"in a system with handlers, the name {quote(TRANSLATOR)} is reserved for their translator"
        yield draft.mistake(("component", TRANSLATOR), message, "give the component another name")
    for name, library in system.libraries.items():
        for source in library.programs[:1]:
            message = f"library {quote(name)} has the handler {source.name} among its sources"
            yield draft.mistake(("library", name, "sources"), message, "name it in a component's `sources`")


def greedy_handlers(system: System) -> Iterator[Diagnostic]:
    """Even at one cycle for each instruction. QEMU counts a nanosecond."""
    board = system.board
    rate = 10**9 if board.emulated else board.timer_hz * board.chip.facts.cycles_per_tick
    for device, handler in system.handlers.items():
        if (handler.cost + _LEAST_FOR_A_STUCK_LINE) * 10**9 >= handler.min_interval * rate:
            where = system.where("component", handler.owner, "handlers", device)
            message = f"warning: if the line of {quote(device)} sticks, its handler can take all of the CPU"
            yield Diagnostic(where, message, "lengthen min_interval, or lower cost")


def with_translator(system: System, translator: Component) -> System:
    """It is sealed, since whoever could change its memory could run code as the kernel."""
    uses = (Use(TRANSLATOR, None),)
    others = {
        name: replace(c, uses=c.uses + uses * bool(c.handlers)) for name, c in system.components.items()
    }
    return replace(system, components={**others, TRANSLATOR: replace(translator, sealed=True)})
