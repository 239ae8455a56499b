"""A slot is composed for all that its script allows, whatever its present code does."""

from collections.abc import Iterator

from patina_rtos.abi import ABI
from patina_rtos.compose.linked import Linked
from patina_rtos.compose.prebuilt import Prebuilt
from patina_rtos.diagnostics import Diagnostic, Where, quote
from patina_rtos.managers import CHANNELS, MANAGERS
from patina_rtos.model import Component, System
from patina_rtos.regions import LEAST_UNIT, round_up
from patina_rtos.units import format_size

#: Among a sealed component's calls, if it takes pages from its quota.
OWN_PAGES = "own_pages"


def _has_use_for(system: System, component: Component, manager: str) -> bool:
    limits = MANAGERS[manager].manifest.limits
    ends = (end for channel in system.channels.values() for end in (channel.sender, channel.receiver))
    is_an_end = manager == CHANNELS and component.name in ends
    return not limits or is_an_end or any(getattr(component.limits, limit) for limit in limits)


def system_calls(system: System, component: Component, prebuilt: Prebuilt) -> frozenset[str]:
    extensions = component.extensions | system.common_extensions
    return frozenset(
        name
        for name, entry in prebuilt.functions.items()
        if entry.is_open_to(component.name, extensions) and _has_use_for(system, component, entry.server)
    ) | {OWN_PAGES}


def thread_local_room(component: Component, built_in: Linked) -> int:
    assert component.slot
    return round_up(
        component.slot.thread_local or max(built_in.tls.reserve, ABI["RUNTIME_TLS_IN_STACK"]), LEAST_UNIT
    )


def calls_outside(
    where: Where, name: str, code: Linked, rights: frozenset[str], prebuilt: Prebuilt
) -> Iterator[Diagnostic]:
    outside = (prebuilt.functions[call] for call in sorted(code.calls - rights) if call in prebuilt.functions)
    for manager in dict.fromkeys(entry.server for entry in outside):
        if limits := MANAGERS[manager].manifest.limits:
            reason = " and ".join(f"limits.{limit} = 0" for limit in limits)
            yield Diagnostic(where, f"{quote(name)} calls {manager}, but its slot has {reason}")


def excesses(where: Where, name: str, code: Linked, rooms: dict[str, int]) -> Iterator[Diagnostic]:
    """`rooms` is by the keys of `slot`."""
    sizes = {
        "code": ("its code, constants and initial data take", len(code.whole_image)),
        "data": ("its variables take", code.segments[-1].size),
        "thread_local": ("its thread-local variables take", code.tls.reserve),
    }
    for key, (what, size) in sizes.items():
        if size > rooms[key]:
            room = f"slot.{key} is {format_size(rooms[key])}"
            yield Diagnostic(where, f"{quote(name)} does not fit its slot: {what} {size} bytes, and {room}")
    if code.tls.alignment > LEAST_UNIT:
        message = f"in a slot, a thread-local variable can be aligned to {LEAST_UNIT} bytes at most"
        yield Diagnostic(where, f"{quote(name)} does not fit its slot: {message}")
