"""Gives a system with slots its identity, and describes the slots for `patina pack`."""

import hashlib
import re

from patina_rtos.board import Board
from patina_rtos.compose.placement import Placement
from patina_rtos.compose.prebuilt import Prebuilt
from patina_rtos.compose.runtime_plan import slot_plan
from patina_rtos.interface.shape import shape_of
from patina_rtos.model import Component, System
from patina_rtos.paths import system_sources
from patina_rtos.specialists import WRITER
from patina_rtos.update.description import FORMAT_VERSION, Callable, Description, SlotDescription
from patina_rtos.update.identity import UNSTAMPED, identity_of

#: The keys of a component that the system around it enforces.
RIGHTS = (
    *("priority", "max_priority", "budget", "period", "stack", "memory", "devices", "starts", "watchdog"),
    *("grace", "may_reboot", "may_inspect", "may_restart", "stdin", "updates", "handlers"),
)
#: What a component's library has in common with the kernel, the managers and its peers.
_AGREED = (
    "interfaces/kernel/*.h",
    "interfaces/component/*.h",
    "lib/call/*.h",
    "lib/ringbuf/*.h",
    "lib/handle/handle.h",
)


def rights_of(component: Component) -> dict[str, bool | int | list[str] | None]:
    values = ((key, getattr(component, key)) for key in RIGHTS)
    rights = {key: list(value) if isinstance(value, tuple | dict) else value for key, value in values}
    return rights | {f"limits.{key}": value for key, value in vars(component.limits).items()}


def surroundings_of(system: System, name: str) -> dict[str, bool | list[str]]:
    """What the rest of the script gives a component, and whether it is sealed."""
    channels = (
        f"{'to' if name == c.sender else 'from'} {c.name}"
        + f", {c.message_size} bytes" * bool(c.message_size)
        for c in system.channels.values()
        if name in (c.sender, c.receiver)
    )
    regions = (
        f"{'write' if name in r.writers else 'read'} {r.name}" + f", {r.size} bytes" * bool(r.size)
        for r in system.regions.values()
        if name in r.writers + r.readers
    )
    return {
        "sealed": system.components[name].sealed,
        "channels": sorted(channels),
        "regions": sorted(regions),
    }


def target_of(board: Board) -> list[str]:
    return [*board.chip.cpu.cpu_flags, f"page_size={board.page_size}", f"call_size={board.call_size}"]


def abi_of(prebuilt: Prebuilt) -> str:
    """Changes whenever code that is built today might not run in an earlier system."""
    functions = prebuilt.functions | prebuilt.extension_functions
    calls = [(entry.slot, entry.server, shape_of(entry.function)) for _, entry in sorted(functions.items())]
    texts = (header.read_text(encoding="utf-8") for header in system_sources(*_AGREED))
    code = [re.sub(r"/\*.*?\*/|\s", "", text, flags=re.DOTALL) for text in texts]
    return hashlib.sha256(ascii((calls, code)).encode()).hexdigest()


def _slot(placement: Placement, name: str) -> SlotDescription:
    layout, application = placement.layout, placement.layout.graph.applications[name]
    component, slot = application.component, layout.graph.system.slots[name]
    return SlotDescription(
        code_start=layout.starts[name].code,
        code_room=slot.code,
        data_start=layout.starts[name].data,
        data_room=slot.data,
        thread_local_room=application.tls_reserve,
        main_stack_room=layout.home_stacks[name].room,
        call_stack_room=layout.visitor_stacks[name].room,
        sealed=component.sealed,
        rights={**rights_of(component), **surroundings_of(layout.graph.system, name)},
        calls=sorted(application.calls),
        serves=[shape_of(function) for function in application.provides],
        may_call=[
            Callable(server=i.server, capability=i.slot, shape=shape_of(i.function))
            for i in application.imports
        ],
        plan=slot_plan(layout, name),
    )


def stamp(placement: Placement, flat: bytes) -> tuple[bytes, Description]:
    """Gives the image with its identity in place."""
    graph, system = placement.layout.graph, placement.layout.graph.system
    identity, writers_constants = (
        identity_of(system.name, flat),
        placement.linked[WRITER].segments[1].contents,
    )
    at = flat.index(writers_constants) + writers_constants.index(UNSTAMPED)
    description = Description(
        version=FORMAT_VERSION,
        system=system.name,
        identity=identity.hex(),
        board=system.board.name,
        target=target_of(system.board),
        abi=abi_of(graph.prebuilt),
        keys=[key.hex() for key in system.update_keys],
        numbers=system.numbers,
        extensions=sorted(system.extensions),
        slots={name: _slot(placement, name) for name in system.slots},
    )
    return flat[:at] + identity + flat[at + len(identity) :], description
