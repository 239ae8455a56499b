"""Builds today's code of one component for its slot in a system that is in the field."""

import json
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from patina_rtos.compose import slot_rights
from patina_rtos.compose.applications import Application, Fielded, build_applications
from patina_rtos.compose.describing import abi_of, rights_of, surroundings_of, target_of
from patina_rtos.compose.extensions import prebuild_for
from patina_rtos.compose.linked import Linked, Starts, link_component, read_linked
from patina_rtos.compose.runtime_plan import code_macros
from patina_rtos.compose.stage import Stage
from patina_rtos.compose.toolchain import system_compiler
from patina_rtos.compose.user_libraries import build_libraries
from patina_rtos.diagnostics import CompositionError, Diagnostic, quote, raise_if_any, suggest
from patina_rtos.files import write_if_changed
from patina_rtos.interface import View
from patina_rtos.interface.shape import shape_of
from patina_rtos.model import System
from patina_rtos.review import review
from patina_rtos.update.description import Description, SlotDescription

#: A function that is of no use without the right.
_NEEDING = {
    "devices": "patina_device_open",
    "starts": "patina_process_create",
    "may_reboot": "patina_system_reboot",
    "may_inspect": "patina_inspect_component",
    "may_restart": "patina_component_restart",
    "stdin": "patina_io_read",
    "updates": "patina_update_begin",
    "handlers": "patina_handler_attach",
}


def _refusal(system: System, key: tuple[str, ...], message: str, hint: str | None = None) -> CompositionError:
    return CompositionError(Diagnostic(system.where(*key), message, hint))


def _as_fielded(system: System, name: str, fielded: Description) -> System:
    """Its library is that of the rights that it has there. Others' numbers are in its stubs."""
    if not (today := system.components.get(name)):
        raise _refusal(
            system, (), f"the script has no component {quote(name)}", suggest(name, system.components)
        )
    if not (today.slot and today.has_code):
        problem = "has no code to pack" if today.slot else "has no `slot` in this script"
        hint = "give it `sources`" if today.slot else None
        raise _refusal(system, ("component", name), f"{quote(name)} {problem}", hint)
    if target_of(system.board) != fielded.target:
        message = (
            f"the fielded system is for board {fielded.board}, whose code differs from {system.board.name}'s"
        )
        raise _refusal(system, ("system", "board"), message, "give its file with --board")
    slot = fielded.slots[name]
    kept: dict[str, object] = {key: slot.rights[key] for key in ("priority", "max_priority", "watchdog")}
    kept |= {key: slot.rights[key] and getattr(today, key) for key in ("stdin", "may_inspect")}
    kept |= {key: getattr(today, key) if slot.rights[key] else () for key in ("may_restart", "updates")}
    kept["handlers"] = today.handlers if slot.rights["handlers"] else {}
    component = replace(today, sealed=slot.sealed, **kept)  # type: ignore[arg-type]
    return replace(
        system,
        components={**system.components, name: component},
        fielded_numbers=fielded.numbers,
        fielded_extensions=frozenset(fielded.extensions),
    )


def _served_differences(view: View, system: System, name: str, slot: SlotDescription) -> Iterator[Diagnostic]:
    functions = {function.name: function for function in view.functions}
    for shape in slot.serves:
        if not (function := functions.get(shape.name)):
            message = (
                f"{quote(name)} no longer provides {shape.name}, which its clients in the field may call"
            )
            yield Diagnostic(system.where("component", name, "provides"), message)
        elif found := shape_of(function).difference(shape):
            yield Diagnostic(function.where, f"{shape.name} no longer matches the fielded system: {found}")


def _called_differences(
    application: Application, system: System, slot: SlotDescription
) -> Iterator[Diagnostic]:
    name, shapes = application.component.name, {(c.server, c.shape.name): c.shape for c in slot.may_call}
    for entry in (entry for entry in application.imports if entry.call in application.probe.calls):
        function = entry.function
        if not (shape := shapes.get((entry.server, function.name))):
            message = (
                f"{quote(name)} calls {entry.server}.{function.name}, which is outside its slot's rights"
            )
            hint = "the fielded script's `uses` does not allow it, and only a new image can change that"
            yield Diagnostic(system.where("component", name, "uses"), message, hint)
        elif found := shape_of(function).difference(shape):
            yield Diagnostic(function.where, f"{function.name} no longer matches the fielded system: {found}")


def _changed_rights(system: System, name: str, slot: SlotDescription, code: Linked) -> Iterator[Diagnostic]:
    """Code that asks for a right that only today's script gives is refused. Other changes get a warning."""
    today = system.components[name]
    for key, value in {**rights_of(today), **surroundings_of(system, name)}.items():
        if value == (fielded := slot.rights.get(key, value)):
            continue
        where = system.where("component", today.name, *key.split("."))
        theirs = f"{key} = {json.dumps(fielded)}" if fielded or fielded is False else f"no {key}"
        is_more = (
            bool(set(value) - set(fielded))
            if isinstance(value, list) and isinstance(fielded, list)
            else value
        )
        if is_more and _NEEDING.get(key) in code.symbols:
            message = f"{quote(today.name)} calls {_NEEDING[key]} for a right that is outside its slot's"
            yield Diagnostic(where, message, f"the fielded script has {theirs}")
        else:
            print(
                Diagnostic(where, f"warning: {key} has changed, but the slot keeps {theirs}"), file=sys.stderr
            )


def _check_fit(system: System, name: str, slot: SlotDescription, code: Linked) -> None:
    rooms = {"code": slot.code_room, "data": slot.data_room, "thread_local": slot.thread_local_room}
    raise_if_any(slot_rights.excesses(system.where("component", name, "slot"), name, code, rooms))


def build_replacement(today: System, name: str, fielded: Description, work: Path) -> Linked:
    system, slot = _as_fielded(today, name, fielded), fielded.slots[name]
    views, prebuilt = review(system), prebuild_for(system)
    if abi_of(prebuilt) != fielded.abi:
        message = "the fielded system was built by a version of Patina whose calls differ from this one's"
        raise CompositionError(Diagnostic(None, message, "pack with that version"))
    raise_if_any(_served_differences(views[name], system, name, slot))

    libraries, stage, last = (
        Stage(work, step, working_folder=system.script.parent)
        for step in ("libraries", "applications", "update")
    )
    places = Fielded(
        [shape.name for shape in slot.serves], {(c.server, c.shape.name): c.capability for c in slot.may_call}
    )
    archives = build_libraries(libraries, system, views, work / "libraries", [name])
    application = build_applications(stage, system, views, prebuilt, archives, work / "applications", places)[
        name
    ]
    probe, where = application.probe, system.where("component", name)
    raise_if_any(
        [
            *_called_differences(application, system, slot),
            *_changed_rights(today, name, slot, probe),
            *slot_rights.calls_outside(where, name, probe, frozenset(slot.calls), prebuilt),
        ]
    )

    source = write_if_changed(work / "plan.c", code_macros(application) + slot.plan)
    plan = last.compile(work / "plan.o", source, system_compiler(system.board, prebuilt.folder))
    starts, output = Starts(slot.code_start, slot.data_start), work / f"{name}.elf"
    link_component(
        last, system.board, output, [plan, *application.inputs], starts, application.entries, whole=True
    )
    last.finish()
    _check_fit(system, name, slot, code := read_linked(output))
    return code
