"""What a client and a server must agree on about a function, in a form that can be stored."""

from collections.abc import Iterator
from dataclasses import dataclass

from patina_rtos.interface.c_type import CType, Form
from patina_rtos.interface.model import Function, Kind, Parameter


@dataclass(frozen=True)
class Shape:
    name: str
    result: str
    parameters: tuple[tuple[str, str], ...]  # each with its name, which may change
    call_size: int
    constants: dict[str, int]  # of the enums in it. One that only one side has does no harm.

    def difference(self, fielded: "Shape") -> str | None:
        if len(self.parameters) != len(fielded.parameters):
            return f"it has {len(self.parameters)} parameters, and {len(fielded.parameters)} in the field"
        pairs = zip(self.parameters, fielded.parameters, strict=True)
        facts: list[tuple[str, object, object]] = [("its result", self.result, fielded.result)]
        facts += [(f"parameter '{name}'", ours, theirs) for (name, ours), (_, theirs) in pairs]
        facts += [(name, value, fielded.constants.get(name, value)) for name, value in self.constants.items()]
        facts += [("its call_size", self.call_size, fielded.call_size)]
        found = (
            f"{what} is {ours}, and {theirs} in the field" for what, ours, theirs in facts if ours != theirs
        )
        return next(found, None)


def _layout(c_type: CType) -> str:
    order = " in the other byte order" * bool(c_type.byte_order)
    if c_type.form is Form.ARRAY and c_type.target:
        return f"{_layout(c_type.target)}[{(c_type.size or 0) // (c_type.target.size or 1)}]"
    if c_type.form is Form.STRUCT:
        members = (
            f"{_layout(m.type)} {m.name} at {f'bit {m.bit_offset}:{m.bits}' if m.bits else m.bit_offset // 8}"
            for m in c_type.members
        )
        return f"{{{', '.join(members)}}} of {c_type.size} bytes{order}"
    if c_type.form is Form.INTEGER:
        return "char" if c_type.is_char else f"{'u' * (not c_type.signed)}int{8 * (c_type.size or 0)}{order}"
    return f"{c_type.form.name.lower()}{8 * (c_type.size or 0) or ''}{order}"


def _crossing(function: Function, parameter: Parameter) -> str:
    if parameter.kind is Kind.VALUE:
        return _layout(parameter.element)
    counters = [index for index, other in enumerate(function.parameters, 1) if other.name == parameter.count]
    ways = {
        "in": parameter.copies_in,
        "out": parameter.copies_out,
        "partial": parameter.is_partial,
        "filled": parameter.is_filled,
    }
    words = [
        *(way for way, applies in ways.items() if applies),
        *(f"count in parameter {n}" for n in counters),
    ]
    return f"{parameter.kind} {_layout(parameter.element)} ({', '.join(words)})"


def _constants(c_type: CType) -> Iterator[tuple[str, int]]:
    yield from c_type.constants
    for inner in filter(None, (c_type.target, *(member.type for member in c_type.members))):
        yield from _constants(inner)


def shape_of(function: Function) -> Shape:
    types = (function.result, *(parameter.element for parameter in function.parameters))
    is_bounded = any(parameter.kind in (Kind.STRING, Kind.COUNTED) for parameter in function.parameters)
    return Shape(
        function.name,
        _layout(function.result),
        tuple((parameter.name, _crossing(function, parameter)) for parameter in function.parameters),
        function.call_size * is_bounded,
        {name: value for each in types for name, value in _constants(each)},
    )
