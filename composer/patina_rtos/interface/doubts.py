"""Prototypes whose meaning may not be the one that their author had in mind."""

import re
from collections.abc import Iterator, Sequence

from patina_rtos.diagnostics import Diagnostic
from patina_rtos.interface.c_type import Form
from patina_rtos.interface.crossing import LENGTH_NAMES
from patina_rtos.interface.model import Function, Kind, Parameter
from patina_rtos.interface.wording import crossing

_NUMBER = re.compile(
    r"(?i:n|num|cnt|sz|nmemb|n(?:um)?(?:elem|element|item|word|sample|value|entrie|char)s?"
    r"|(?:n|nr|nb|num|len|count)_.+|number_?of.+|.+_(?:cnt|num|sz))|n(?:um)?[A-Z].*"
)
_BYTES = re.compile(r".*(size|bytes|sz)", re.IGNORECASE)
_POSITION = re.compile(r".*(offset|index|idx|position|address|addr)|pos|id", re.IGNORECASE)


def _sounds_like_length(name: str) -> bool:
    return name.lower().endswith(LENGTH_NAMES) or bool(_NUMBER.fullmatch(name))


def _is_integer(parameter: Parameter) -> bool:
    return parameter.type.form is Form.INTEGER


def _possible_counts(pointer: Parameter, parameters: Sequence[Parameter]) -> list[Parameter]:
    """The integers that may be meant as its length, the likeliest first."""
    at = parameters.index(pointer)
    # One that counts other elements is spoken for, unless they are alike, as in (tx, rx, length).
    is_string = pointer.kind is Kind.STRING
    taken = {p.count for p in parameters if is_string or p.element.names[-1:] != pointer.element.names[-1:]}
    taken -= {p.name for p in parameters[at + 1 : at + 2]}
    after, before = ([p for p in part if _is_integer(p)] for part in (parameters[at + 1 :], parameters[:at]))
    own = (f"n{pointer.name}", f"num{pointer.name}")
    named = [p for p in after if (_sounds_like_length(p.name) or p.name in own) and p.name not in taken]
    if is_string or pointer.is_array:
        return named
    # Not the size in allocate(size, &handle).
    named += [
        p
        for p in reversed(before)
        if _sounds_like_length(p.name) and p.name not in taken
        if pointer.element.const or not _BYTES.fullmatch(p.name)
    ]
    if pointer.element.is_byte:
        return [*named, *after, *before]
    # One number that only goes in would have been passed by value.
    is_likely_array = pointer.element.const and pointer.element.is_plain_number
    return [*named, *filter(_is_integer, parameters[at + 1 : at + 2] if is_likely_array else ())]


def _advice_on_counted(pointer: Parameter) -> str | None:
    count = pointer.count or ""
    keep = f"PATINA_COUNT({count}) if that is meant"
    if pointer.element.is_char and pointer.element.const and count.lower() not in LENGTH_NAMES:
        return f"write {keep}, or PATINA_STRING if it is a string"
    if pointer.size > 1 and _BYTES.fullmatch(count):
        return f"write {keep}, PATINA_ONE for one element, or a void pointer if '{count}' is in bytes"
    return f"write {keep}, or PATINA_ONE for one element" if _POSITION.fullmatch(count) else None


def _advice(pointer: Parameter, parameters: Sequence[Parameter]) -> str | None:
    if pointer.kind is Kind.COUNTED:
        return _advice_on_counted(pointer)
    counts = _possible_counts(pointer, parameters)
    counted = f"PATINA_COUNT({counts[0].name if counts else 'parameter'})"
    if pointer.is_array:
        return f"write PATINA_ONE if that is meant, or {counted} for fewer" if counts else None
    if pointer.kind is Kind.STRING:
        return f"write PATINA_STRING if that is meant, or {counted} for a buffer" if counts else None
    advice = f"write PATINA_ONE if that is meant, or {counted} for a buffer"
    if pointer.element.is_char:
        return advice + ", or PATINA_STRING for a string that goes in" * pointer.copies_in
    # A length that comes back, as in (buffer, &length), cannot count anything.
    after = parameters[parameters.index(pointer) + 1 :][:1]
    lengths = [p for p in after if p.element.form is Form.INTEGER and _sounds_like_length(p.name)]
    if pointer.element.is_byte:
        looks_like_buffer = pointer.element.const or bool(lengths)
    else:  # Not a second figure, as in (&used, &capacity).
        looks_like_buffer = any(
            p.kind is Kind.ONE and p.copies_in and p.element.name != pointer.element.name for p in lengths
        )
    return advice if counts or looks_like_buffer else None


def find_doubts(function: Function) -> Iterator[Diagnostic]:
    for parameter in function.parameters:
        if parameter.kind is Kind.VALUE or parameter.is_annotated:
            continue
        if advice := _advice(parameter, function.parameters):
            message = (
                f"warning: parameter '{parameter.name}' of {function.name} crosses as {crossing(parameter)}"
            )
            yield Diagnostic(parameter.where, message, advice)
