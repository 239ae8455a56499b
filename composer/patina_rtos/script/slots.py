"""Slots, the keys that may sign their updates, and the writer that they bring into a system."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from patina_rtos.diagnostics import Diagnostic, quote
from patina_rtos.model import Component, System, Use
from patina_rtos.script.draft import Draft
from patina_rtos.script.files import nearest_file
from patina_rtos.specialists import WRITER
from patina_rtos.update.keys import BadKey, read_public_key

_KEYS = ("system", "update_keys")
_UPDATERS_CALLS = ("begin", "write", "commit", "abort")


def read_update_keys(draft: Draft) -> tuple[bytes, ...]:
    keys = []
    for index, written in enumerate(draft.system.update_keys):
        folder = draft.document.folder_of(*_KEYS)
        try:
            keys.append(read_public_key(folder / written))
        except BadKey as problem:
            hint = None if (folder / written).exists() else nearest_file(folder, written, (".pub", ".pem"))
            name = Path(written).with_suffix("") if Path(written).name else "NAME"
            hint = hint or f"name the .pub file that `patina keygen {name}` writes"
            draft.refuse((*_KEYS, index), f"update_keys: {quote(written)} {problem}", hint)
    return tuple(dict.fromkeys(keys))


def check_slots(draft: Draft) -> Iterator[Diagnostic]:
    tables = draft.components
    slots = [
        name for name, table in tables.items() if table.slot or draft.is_wrong("component", name, "slot")
    ]
    for name, table in tables.items():
        for index, other in enumerate(table.updates):
            if other in tables and other not in slots:
                hint = f'give {quote(other)} a slot, as in slot = {{ code = "64K", data = "32K" }}'
                yield draft.mistake(
                    ("component", name, "updates", index), f"updates: {quote(other)} is no slot", hint
                )
    if slots and not (draft.system.update_keys or draft.is_wrong(*_KEYS)):
        hint = 'run `patina keygen release`, and add update_keys = ["release.pub"] under [system]'
        yield draft.mistake(("component", slots[0], "slot"), "a system with a slot needs update_keys", hint)
    if slots and WRITER in draft.section("component"):
        message = f"in a system with slots, the name {quote(WRITER)} is reserved for their writer"
        yield draft.mistake(("component", WRITER), message, "give the component another name")


def idle_slots(draft: Draft) -> Iterator[Diagnostic]:
    slots = [name for name, table in draft.components.items() if table.slot]
    if draft.system.update_keys and not slots:
        yield draft.mistake(_KEYS, "warning: update_keys has no effect, since no component has a `slot`")
    for name in (name for name in slots if not any(name in t.updates for t in draft.components.values())):
        message = f"warning: nothing can update {quote(name)}"
        yield draft.mistake(("component", name, "slot"), message, "name it in another component's `updates`")


def with_writer(system: System, writer: Component) -> System:
    """It comes first, so that it has loaded the slots before any of them starts.

    Whoever can change its variables can change a slot's code, so it is sealed if any slot is.
    """
    uses = tuple(Use(WRITER, f"{WRITER}_{call}") for call in _UPDATERS_CALLS)
    others = {name: replace(c, uses=c.uses + uses * bool(c.updates)) for name, c in system.components.items()}
    limits = replace(writer.limits, locks=sum(bool(component.updates) for component in others.values()))
    writer = replace(writer, limits=limits, sealed=any(c.slot and c.sealed for c in others.values()))
    return replace(system, components={WRITER: writer, **others})
