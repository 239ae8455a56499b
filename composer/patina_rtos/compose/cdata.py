"""Writes Python values as C initialisers, so that the compiler checks a plan against its header."""

from collections.abc import Mapping, Sequence

#: A str is C text; a mapping gives members by name, or elements by index.
Value = int | str | Sequence["Value"] | Mapping[str, "Value"] | Mapping[int, "Value"]


def initialiser(value: Value) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, int):
        return str(int(value)) if value < 0x10000 else f"{value:#x}u"
    if isinstance(value, Mapping):
        items = [
            f"{f'[{key}]' if isinstance(key, int) else f'.{key}'} = {initialiser(item)}"
            for key, item in value.items()
        ]
    else:
        items = [initialiser(item) for item in value]
    separator = ",\n    " if any(len(item) > 40 for item in items) else ", "
    return f"{{{separator.join(items)}}}"


class CFile:
    def __init__(self, *headers: str) -> None:
        self._lines = ["/* Written by the composer. */", *(f"#include <{header}>" for header in headers)]

    def include(self, header: str) -> None:
        self._lines.append(f"#include <{header}>")

    def macro(self, name: str) -> None:
        self._lines.append(f"#define {name}")

    def define(self, declaration: str, value: Value | None = None) -> None:
        self._lines.append(f"{declaration};" if value is None else f"{declaration} = {initialiser(value)};")

    def array(self, c_type: str, count: int, value: Value | None = None) -> str:
        """Defines a private array, and gives its name."""
        name = f"array{len(self._lines)}"
        self.define(f"static {c_type} {name}[{max(count, 1)}]", value or None)
        return name

    def listing(self, c_type: str, entries: Sequence[Value]) -> Value:
        """A pointer to constant entries, and their count."""
        return [self.array(f"const {c_type}", len(entries), entries), len(entries)]

    def __str__(self) -> str:
        return "\n".join(self._lines) + "\n"
