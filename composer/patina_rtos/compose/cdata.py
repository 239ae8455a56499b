"""Writes Python values as C data. The types come from a header, so the compiler checks the plan."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from patina_rtos.c_text import string_literal


@dataclass(frozen=True, eq=False)
class Array:
    """Storage of its own, for a pointer. All places that hold the same object point to the same storage."""

    count: int
    value: "Value" = ()  # zeros follow
    of: str | None = None  # the tag of its elements' struct, if the pointer's type does not tell

    @classmethod
    def holding(cls, entries: "Sequence[Value]") -> "Array":
        return cls(len(entries), entries)


@dataclass(frozen=True)
class Element:
    """The address of one, or of a member of it."""

    array: Array
    index: int = 0
    member: str | None = None


@dataclass(frozen=True)
class ElementSize:
    array: Array


@dataclass(frozen=True)
class String:
    text: str


#: A str is a name that the header declares. A mapping gives members by name, or elements by index.
#: A struct that points to an Array must be a mapping, since the member's name gives the type.
Value = (
    int
    | str
    | String
    | Array
    | Element
    | ElementSize
    | Sequence["Value"]
    | Mapping[str, "Value"]
    | Mapping[int, "Value"]
)


def listing(entries: Sequence[Value]) -> dict[str, Value]:
    return {"each": Array.holding(entries), "count": len(entries)}


class CFile:
    def __init__(self, *headers: str) -> None:
        self._lines = ["/* Written by the composer. */"]
        self._arrays: dict[Array, str] = {}
        for header in headers:
            self.include(header)

    def include(self, header: str) -> None:
        self._lines.append(f"#include <{header}>")

    def macro(self, name: str) -> None:
        self._lines.append(f"#define {name}")

    def add_text(self, lines: str) -> None:
        self._lines += lines.splitlines()

    def define(self, name: str, value: Value) -> None:
        """Of a variable that a header declares."""
        self._add(f"__typeof__({name}) {name}", name, value)

    def define_array(self, name: str, count: int, value: Value = ()) -> None:
        self._add(f"__typeof__(*{name}) {name}[{count}]", name, value)

    def declare(self, declaration: str, name: str, value: Value = ()) -> None:
        """Of a private variable. `declaration` has {} for the name."""
        self._lines.append(f"static {declaration.format(name)};")
        if value:
            self.define(name, value)
            self._lines[-1] = f"static {self._lines[-1]}"

    def _add(self, declaration: str, name: str, value: Value) -> None:
        initialiser = f" = {self.initialiser(value, name)}" if value else ""
        self._lines.append(f"{declaration}{initialiser};")

    def _storage(self, array: Array, pointer: str) -> str:
        if array not in self._arrays:
            name = self._arrays[array] = f"array{len(self._arrays)}"
            element = f"struct {array.of}" if array.of else f"__typeof__(*{pointer})"
            self.declare(f"{element} {{}}[{max(array.count, 1)}]", name, array.value)
        return self._arrays[array]

    def initialiser(self, value: Value, place: str = "") -> str:
        """`place` is the C expression of what the value is for."""
        match value:
            case str():
                return value
            case int():
                return str(int(value)) if value < 0x10000 else f"{value:#x}u"
            case String():
                return string_literal(value.text)
            case Array():
                return self._storage(value, place)
            case Element():
                member = f".{value.member}" if value.member else ""
                return f"&{self._storage(value.array, place)}[{value.index}]{member}"
            case ElementSize():
                return f"sizeof *{self._storage(value.array, place)}"
            case Mapping():
                steps = {
                    f"[{key}]" if isinstance(key, int) else f".{key}": item for key, item in value.items()
                }
                items = [f"{step} = {self.initialiser(item, place + step)}" for step, item in steps.items()]
            case _:
                items = [self.initialiser(item, f"{place}[0]") for item in value]
        separator = ",\n    " if any(len(item) > 40 for item in items) else ", "
        return f"{{{separator.join(items)}}}"

    def __str__(self) -> str:
        return "\n".join(self._lines) + "\n"
