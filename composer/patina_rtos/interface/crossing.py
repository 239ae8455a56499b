"""From a prototype to the way each of its parameters crosses. docs/interfaces.md has the rules."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from patina_rtos.diagnostics import Diagnostic, Where, raise_if_any, suggest
from patina_rtos.interface.c_type import SCALARS, CType, Form, obstacle
from patina_rtos.interface.dwarf import pointer_to
from patina_rtos.interface.model import Function, Kind, Parameter
from patina_rtos.interface.probe import Prototype

LENGTH_NAMES = ("len", "length", "size", "count", "bytes", "nbytes", "capacity")

#: The annotations that each say how much crosses.
_EXTENTS = {"count": Kind.COUNTED, "one": Kind.ONE, "string": Kind.STRING}


class _Refused(Exception):
    def __init__(self, reason: str, hint: str | None = None) -> None:
        self.reason, self.hint = reason, hint


@dataclass(frozen=True)
class _Argument:
    name: str
    label: str  # for a message
    where: Where
    type: CType
    annotations: Mapping[str, str]
    bound: str


def read_function(prototype: Prototype, header: Path, call_size: int) -> Function:
    declaration = prototype.declaration
    name, where = declaration.name.text, Where(header, declaration.name.line)
    mistakes = [Diagnostic(where, f"{name} {what}", hint) for what, hint in _check_signature(prototype)]

    arguments, parameters = _arguments(prototype, where), []
    for index, argument in enumerate(arguments):
        try:
            is_pointer = argument.type.form in (Form.POINTER, Form.ARRAY)
            parameters.append(_pointer(index, arguments) if is_pointer else _value(argument))
        except _Refused as refusal:
            message = f"parameter {argument.label} of {name} {refusal.reason}"
            mistakes.append(Diagnostic(argument.where, message, refusal.hint))

    symbol, result = declaration.label or name, prototype.signature.result
    function = Function(name, where, symbol, result, tuple(parameters), call_size, declaration.convention)
    raise_if_any([*mistakes, *_check_filled(function), *_check_size(function)])
    return function


def _check_filled(function: Function) -> Iterator[Diagnostic]:
    for parameter in function.parameters:
        if parameter.is_filled and not function.returns_errors:
            message = f"parameter '{parameter.name}' of {function.name} is marked PATINA_FILLED"
            yield Diagnostic(parameter.where, f"{message} but no int result counts it")


def _check_signature(prototype: Prototype) -> Iterator[tuple[str, str]]:
    signature = prototype.signature
    if signature.result.form not in (Form.VOID, *SCALARS):
        hint = "a result is a number or void; pass anything else through a PATINA_OUT pointer"
        yield f"returns '{signature.result.name}', which cannot cross", hint
    if not signature.has_prototype:
        yield (
            "does not declare its parameters",
            f"write {prototype.declaration.name.text}(void) if it has none",
        )
    elif signature.is_variadic:
        yield "takes a variable number of parameters", "pass an array and its size_t length"


def _arguments(prototype: Prototype, where: Where) -> list[_Argument]:
    """One without a name gets a free one."""
    taken = {written.name.text for written, _ in prototype.parameters if written and written.name}
    arguments = []
    for number, (written, c_type) in enumerate(prototype.parameters, 1):
        name = f"argument{number}"
        while name in taken:
            name += "_"
        argument = _Argument(name, str(number), where, c_type, {}, "")
        if written:
            place = Where(where.file, (written.name or written.tokens[0]).line)
            argument = replace(argument, where=place, annotations=written.annotations, bound=written.bound)
        if written and written.name:
            argument = replace(argument, name=written.name.text, label=f"'{written.name.text}'")
        arguments.append(argument)
    return arguments


def _require_plain(c_type: CType) -> None:
    if reason := obstacle(c_type):
        hint = "a server gets a copy and cannot follow the client's pointers" if "pointer" in reason else None
        raise _Refused(f"cannot cross: '{c_type.name}' {reason}", hint)
    if c_type.size is None:
        raise _Refused(f"cannot cross: '{c_type.name}' is incomplete", "define it in the header")
    if c_type.size == 0:
        raise _Refused(f"cannot cross: '{c_type.name}' is empty")


def _value(argument: _Argument) -> Parameter:
    for annotation in argument.annotations:
        raise _Refused(f"is marked PATINA_{annotation.upper()} but is not a pointer")
    if not argument.type.names and argument.type.form is not Form.ENUM:
        raise _Refused("cannot cross: its type has no name", "declare the type before the function")
    _require_plain(argument.type)
    return Parameter(argument.name, argument.where, Kind.VALUE, argument.type, argument.type)


def _counts(pointer: _Argument, element: CType, following: _Argument) -> bool:
    """Whether the parameter after a pointer is its length, by its type or by its name."""
    if following.type.form is not Form.INTEGER:
        return False
    if "size_t" in following.type.names:
        return True
    if element.form not in (Form.VOID, *SCALARS) or (element.is_char and element.const):
        return False
    name, stem = following.name.lower(), pointer.name.lower()
    to_bytes = element.form is Form.VOID or element.is_char or "unsigned char" in element.names
    prefixes = (stem, f"{stem}_", *[""] * to_bytes)
    return any(name == prefix + length for prefix in prefixes for length in LENGTH_NAMES)


def _named_count(name: str, arguments: list[_Argument]) -> str:
    integers = [argument.name for argument in arguments if argument.type.form is Form.INTEGER]
    if name not in integers:
        raise _Refused(f"is counted by '{name}', which is not an integer parameter", suggest(name, integers))
    return name


def _extent(index: int, arguments: list[_Argument], element: CType) -> tuple[Kind, str | None]:
    """How much a pointer leads to, and what counts it."""
    pointer, following = arguments[index], arguments[index + 1 : index + 2]
    stated = [name for name in _EXTENTS if name in pointer.annotations]
    if len(stated) > 1:
        raise _Refused(f"is marked both PATINA_{stated[0].upper()} and PATINA_{stated[1].upper()}")
    if stated == ["count"]:
        return Kind.COUNTED, _named_count(pointer.annotations["count"], arguments)
    if stated:
        return _EXTENTS[stated[0]], None
    if pointer.type.form is Form.ARRAY and pointer.type.size is not None:
        return Kind.ONE, None
    if pointer.bound and element.size:
        return Kind.COUNTED, _named_count(pointer.bound, arguments)
    if following and _counts(pointer, element, following[0]):
        return Kind.COUNTED, following[0].name
    if element.is_char and element.const:
        return Kind.STRING, None
    if pointer.type.form is Form.ARRAY and element.size:
        hint = "write its length between the brackets, or PATINA_COUNT(parameter) before it"
        raise _Refused(f"is the array '{pointer.type.name}', which C passes without its length", hint)
    return Kind.ONE, None


def _pointer(index: int, arguments: list[_Argument]) -> Parameter:
    pointer = arguments[index]
    assert pointer.type.target, "the reader follows a parameter's pointer"
    element, marks = pointer.type.target, pointer.annotations
    if element.form is Form.FUNCTION:
        raise _Refused("is a function pointer", "a server cannot call into its client; use a channel")
    kind, count = _extent(index, arguments, element)
    is_annotated = bool(marks.keys() & _EXTENTS)
    is_array = kind is Kind.ONE and pointer.type.form is Form.ARRAY and pointer.type.size is not None

    for mark in ("out", "filled"):
        if mark in marks and (element.const or kind is Kind.STRING):
            reason = "points to const" if element.const else "a string goes in"
            raise _Refused(f"is marked PATINA_{mark.upper()} but {reason}")
    for mark in ("partial", "filled"):
        if mark in marks and kind is not Kind.COUNTED:
            raise _Refused(f"is marked PATINA_{mark.upper()} but no parameter counts it")
    if kind is Kind.STRING and (element.form is Form.VOID or not element.is_byte):
        raise _Refused(f"is marked PATINA_STRING but points to '{element.name}'")
    if element.form is not Form.VOID:
        _require_plain(pointer.type if is_array else element)
    elif kind is not Kind.COUNTED:
        hint = "add its length in bytes as a size_t after it, or name that with PATINA_COUNT(parameter)"
        raise _Refused("is a void pointer with no length", hint)

    return Parameter(
        name=pointer.name,
        where=pointer.where,
        kind=kind,
        type=pointer.type if pointer.type.form is Form.POINTER else pointer_to(element),
        element=pointer.type if is_array else element,
        copies_in=not marks.keys() & {"out", "filled"},
        copies_out=not element.const and kind is not Kind.STRING,
        count=count,
        is_partial="partial" in marks,
        is_filled="filled" in marks,
        is_array=is_array,
        is_annotated=is_annotated,
    )


def _check_size(function: Function) -> Iterator[Diagnostic]:
    """What varies is measured at each call. The rest must fit always, and so must one element."""

    def too_large(largest: Parameter, total: int) -> Diagnostic:
        message = (
            f"parameter '{largest.name}' of {function.name} brings the call to {total} bytes, "
            f"but a call carries at most {function.call_size} each way"
        )
        hint = "raise the server's `call_size`, or pass large data through a region or a channel"
        return Diagnostic(function.where, message, hint)

    fixed = [parameter for parameter in function.parameters if parameter.is_charged_in_full]
    for part in ([p for p in fixed if p.copies_in], [p for p in fixed if p.copies_out]):
        if (total := sum(parameter.size for parameter in part)) > function.call_size:
            yield too_large(max(part, key=lambda parameter: parameter.size), total)
    for parameter in function.parameters:
        if parameter.kind is Kind.COUNTED and parameter.size > function.call_size:
            yield too_large(parameter, parameter.size)
