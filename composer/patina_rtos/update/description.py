"""What a system's system.elf says of its slots: all that it takes to build other code for one."""

import os
import struct
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from patina_rtos.diagnostics import CompositionError, Diagnostic, Where
from patina_rtos.elf import Elf
from patina_rtos.interface.shape import Shape

FORMAT_VERSION = 1
SECTION = ".patina.slots"


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class _Versioned(_Record):
    version: int


class Callable(_Record):
    server: str
    capability: int
    shape: Shape


class SlotDescription(_Record):
    code_start: int
    code_room: int
    data_start: int
    data_room: int
    thread_local_room: int
    main_stack_room: int
    call_stack_room: int
    sealed: bool
    rights: dict[str, bool | int | list[str] | None]  # by the script's keys
    calls: list[str]  # the system's functions that it has capabilities for
    serves: list[Shape]  # in the order of its table
    may_call: list[Callable]
    plan: str  # for its library, in C


class Description(_Versioned):
    system: str
    identity: str  # in hexadecimal, as are the keys
    board: str
    target: list[str]  # what the board's code is compiled for
    abi: str
    keys: list[str]
    numbers: dict[str, int]
    extensions: list[str]
    slots: dict[str, SlotDescription]


def read_description(path: Path) -> Description:
    def refusal(message: str, hint: str | None = None) -> CompositionError:
        return CompositionError(Diagnostic(Where(path.absolute()), message, hint))

    hint = "give the system.elf that `patina build` wrote for the system in the field"
    if not os.path.isfile(path):
        raise refusal("no such file", hint)
    try:
        text = Elf(path).section_named(SECTION)
    except (struct.error, ValueError, IndexError):
        raise refusal("it is not an ELF file, or is cut short", hint) from None
    if text is None:
        raise refusal("this is not the image of a system with slots", hint)
    try:
        if (version := _Versioned.model_validate_json(text).version) != FORMAT_VERSION:
            raise refusal(f"its slots are described in format {version}, which this Patina cannot read")
        return Description.model_validate_json(text)
    except ValidationError:
        raise refusal("the description of its slots is damaged", hint) from None
