"""From one function's declaration to the way each of its parameters crosses."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from clang.cindex import Cursor, CursorKind, Type, TypeKind

from patina_rtos.diagnostics import Diagnostic, Where, raise_if_any
from patina_rtos.interface import clang_types as types
from patina_rtos.interface.model import Function, Kind, Parameter


class _Refused(Exception):
    def __init__(self, reason: str, hint: str | None = None) -> None:
        self.reason, self.hint = reason, hint


def read_function(declaration: Cursor, header: Path, call_size: int) -> Function:
    name, where = declaration.spelling, Where(header, declaration.location.line)
    mistakes = [Diagnostic(where, f"{name} {what}", hint) for what, hint in _check_signature(declaration)]

    arguments = list(declaration.get_arguments())
    names = _names(arguments)
    parameters = []
    index = 0
    while index < len(arguments):
        argument = arguments[index]
        is_pointer = types.kind_of(argument.type) in {TypeKind.POINTER, *types.ARRAYS, *types.FUNCTIONS}
        counted = is_pointer and index + 1 < len(arguments) and types.is_size_t(arguments[index + 1].type)
        try:
            if is_pointer:
                parameters.append(_pointer(argument, names[index], names[index + 1] if counted else None))
            else:
                parameters.append(_value(argument, names[index]))
        except _Refused as refusal:
            label = f"'{argument.spelling}'" if argument.spelling else index + 1
            line = Where(header, argument.location.line or where.line)
            mistakes.append(Diagnostic(line, f"parameter {label} of {name} {refusal.reason}", refusal.hint))
        index += 2 if counted else 1

    function = Function(name, where, tuple(parameters))
    raise_if_any([*mistakes, *_check_size(function, call_size)])
    return function


def _check_signature(declaration: Cursor) -> Iterator[tuple[str, str]]:
    signature = declaration.type.get_canonical()
    if types.kind_of(declaration.result_type) != TypeKind.INT:
        hint = "a call returns int so that it can report -ECONNRESET; pass results through a pointer"
        yield f"returns '{declaration.result_type.spelling}', not int", hint
    if signature.kind == TypeKind.FUNCTIONNOPROTO:
        yield "does not declare its parameters", f"write {declaration.spelling}(void) if it has none"
    elif signature.is_function_variadic():
        yield "takes a variable number of parameters", "pass an array and its size_t length"


def _names(arguments: Sequence[Cursor]) -> list[str]:
    names = [argument.spelling for argument in arguments]
    for index, name in enumerate(names):
        if not name:
            name = f"argument{index + 1}"
            while name in names:
                name += "_"
            names[index] = name
    return names


def _is_out(argument: Cursor) -> bool:
    marks = (child.spelling for child in argument.get_children() if child.kind == CursorKind.ANNOTATE_ATTR)
    return "patina_out" in marks


def _require_plain(c_type: Type) -> None:
    spelling = types.unqualified(c_type).spelling
    if "(unnamed" in spelling or "(anonymous" in spelling:
        raise _Refused("cannot cross: its type has no name", "declare the type before the function")
    if obstacle := types.obstacle(c_type):
        hint = (
            "a server gets a copy and cannot follow the client's pointers" if "pointer" in obstacle else None
        )
        raise _Refused(f"cannot cross: '{spelling}' {obstacle}", hint)
    if c_type.get_size() < 0:
        raise _Refused(f"cannot cross: '{spelling}' is incomplete", "define it in the header")
    if c_type.get_size() == 0:
        raise _Refused(f"cannot cross: '{spelling}' is empty")


def _value(argument: Cursor, name: str) -> Parameter:
    c_type = argument.type
    if _is_out(argument):
        raise _Refused("is marked PATINA_OUT but is not a pointer")
    if types.kind_of(c_type) not in types.SCALARS:
        hint = "a value is an integer, enum, bool, float, double or struct"
        raise _Refused(f"cannot cross as a '{c_type.spelling}'", hint)
    _require_plain(c_type)
    return Parameter(
        name=name,
        kind=Kind.VALUE,
        c_type=types.spell(c_type),
        element_type=types.spell(types.unqualified(c_type)),
        size=c_type.get_size(),
        alignment=c_type.get_align(),
        scalar=types.SCALARS[types.kind_of(c_type)],
        signed=types.is_signed(c_type),
        copies_in=True,
        copies_out=False,
        length_name=None,
    )


def _pointer(argument: Cursor, name: str, length_name: str | None) -> Parameter:
    declared = types.kind_of(argument.type)
    if declared in types.FUNCTIONS or types.kind_of(types.target_of(argument.type)) in types.FUNCTIONS:
        raise _Refused("is a function pointer", "a server cannot call into its client; use a channel")
    element = types.target_of(argument.type)
    # C hangs the const of an array's elements on the array.
    holder = argument.type if declared in types.ARRAYS else element
    is_const = holder.get_canonical().is_const_qualified()
    is_void = types.kind_of(element) == TypeKind.VOID
    is_out = _is_out(argument)
    is_string = is_const and types.kind_of(element) in types.CHARS
    kind = Kind.ARRAY if length_name else Kind.STRING if is_string else Kind.ONE

    if is_out and is_const:
        raise _Refused("is marked PATINA_OUT but points to const")
    if is_void and not length_name:
        raise _Refused("is a void pointer with no size_t after it", "add its length in bytes as a size_t")
    if declared in types.ARRAYS and (declared != TypeKind.INCOMPLETEARRAY or kind == Kind.ONE):
        hint = "wrap it in a struct, or write a pointer with a size_t after it"
        raise _Refused(f"is the array '{argument.type.spelling}', which C passes without its length", hint)
    if not is_void:
        _require_plain(element)

    element_type = types.spell(types.unqualified(element))
    decayed = f"{'const ' if is_const else ''}{element_type} *"
    return Parameter(
        name=name,
        kind=kind,
        c_type=decayed if declared in types.ARRAYS else types.spell(argument.type),
        element_type="void" if is_void else element_type,
        size=1 if is_void else element.get_size(),
        alignment=1 if is_void else element.get_align(),
        scalar=None,
        signed=False,
        copies_in=not is_out,
        copies_out=not is_const,
        length_name=length_name,
    )


def _check_size(function: Function, call_size: int) -> Iterator[Diagnostic]:
    """Strings and arrays are measured at each call. The rest must fit always, and so must one element."""

    def too_large(largest: Parameter, total: int) -> Diagnostic:
        message = (
            f"parameter '{largest.name}' of {function.name} brings the call to {total} bytes, "
            f"but a call carries at most {call_size} each way"
        )
        return Diagnostic(function.where, message, "pass large data through a region or a channel")

    fixed = [parameter for parameter in function.parameters if parameter.kind in (Kind.VALUE, Kind.ONE)]
    for part in ([p for p in fixed if p.copies_in], [p for p in fixed if p.copies_out]):
        if (total := sum(parameter.size for parameter in part)) > call_size:
            yield too_large(max(part, key=lambda parameter: parameter.size), total)
    for parameter in function.parameters:
        if parameter.kind == Kind.ARRAY and parameter.size > call_size:
            yield too_large(parameter, parameter.size)
