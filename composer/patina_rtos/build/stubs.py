"""Both stubs of a function, for the system's interfaces and the user's alike."""

from collections.abc import Iterator
from enum import Enum

from patina_rtos.interface import Function, Kind, Parameter, Scalar

#: In an image that really calls a function, and in one that serves it.
CALL_PREFIX = "patina_calls_"
ENTRY_PREFIX = "patina_entry_"

_NARROW, _WIDE, _WORDS_OUT = 4, 6, 3
_PLAIN = (Scalar.INTEGER, Scalar.BOOL, Scalar.ENUM)


class Server(Enum):
    """What a server's entry does first; see arch_call.h."""

    APPLICATION = "PROLOGUE_APPLICATION"
    MANAGER = "PROLOGUE_MANAGER"
    SCHEDULER = "PROLOGUE_NONE"


def _words(parameter: Parameter) -> int:
    return -(-parameter.size // 4)


def _goes_in(parameter: Parameter) -> bool:
    return parameter.kind is Kind.VALUE or parameter.copies_in


def _words_in(function: Function) -> int:
    return sum(_words(parameter) for parameter in function.parameters if _goes_in(parameter))


def needs_slot(function: Function) -> bool:
    return (
        any(parameter.kind in (Kind.STRING, Kind.ARRAY) for parameter in function.parameters)
        or _words_in(function) > _WIDE
        or sum(_words(parameter) for parameter in function.parameters if parameter.copies_out) > _WORDS_OUT
    )


def is_wide(function: Function) -> bool:
    return not needs_slot(function) and _words_in(function) > _NARROW


def _named(function: Function) -> Iterator[tuple[str, Parameter]]:
    """Names end in an underscore throughout, to stay clear of the header's own."""
    return ((f"a{index}_", parameter) for index, parameter in enumerate(function.parameters))


def _directions(parameter: Parameter) -> str:
    return " | ".join(["COPY_IN"] * _goes_in(parameter) + ["COPY_OUT"] * parameter.copies_out)


def _count(name: str, parameter: Parameter) -> str:
    return f"{name}count" if parameter.kind is Kind.ARRAY else "1"


def _block(head: str, lines: Iterator[str]) -> str:
    return f"{head}\n{{\n" + "".join(f"    {line}\n" for line in lines) + "}\n"


def _client_by_registers(function: Function, slot: int, trusts_caller: bool) -> Iterator[str]:
    count = _WIDE if is_wide(function) else _NARROW
    yield f"uint32_t in_[{count}] = {{0}};"
    at = 0
    for name, parameter in _named(function):
        if parameter.kind is Kind.ONE and not trusts_caller:
            yield f"if (!{name}) return -EINVAL;"
        if parameter.scalar in _PLAIN and parameter.size <= 4:
            yield f"in_[{at}] = (uint32_t){name};"
        elif _goes_in(parameter):
            source = name if parameter.kind is Kind.ONE else f"&{name}"
            yield f"__builtin_memcpy(&in_[{at}], (const void *){source}, {parameter.size});"
        at += _words(parameter) * _goes_in(parameter)
    arguments = ", ".join(f"in_[{index}]" for index in range(count))
    yield f"struct call_results got_ = system_call{count}({slot}, {arguments});"
    at = 0
    for name, parameter in _named(function):
        if parameter.copies_out:
            guard = "" if trusts_caller else "if (got_.status != -ECONNRESET) "
            yield f"{guard}__builtin_memcpy((void *){name}, &got_.word[{at}], {parameter.size});"
            at += _words(parameter)
    yield "return got_.status;"


def _client_by_slot(function: Function, slot: int, server: int) -> Iterator[str]:
    yield f"struct marshal call_ = client_begin({server});"
    for name, parameter in _named(function):
        if parameter.kind is Kind.STRING:
            yield f"client_string(&call_, {name});"
        elif parameter.kind is Kind.VALUE and parameter.scalar is not Scalar.STRUCT:
            yield f"marshal_put(&call_, (const void *)&{name}, {parameter.size});"
        else:
            if parameter.kind is Kind.ARRAY:
                yield f"marshal_put(&call_, &{name}count, sizeof {name}count);"
            source = f"&{name}" if parameter.kind is Kind.VALUE else name
            shape = f"{_count(name, parameter)}, {parameter.size}, {_directions(parameter)}"
            yield f"client_elements(&call_, (const void *){source}, {shape});"
    yield "if (call_.error) return call_.error;"
    yield f"int status_ = system_call4({slot}, call_.index, 0, 0, 0).status;"
    yield "if (status_ == -ECONNRESET) return status_;"
    yield "marshal_rewind(&call_);"
    for name, parameter in _named(function):
        if parameter.copies_out:
            yield f"marshal_get(&call_, (void *){name}, {_count(name, parameter)} * {parameter.size});"
    yield "return status_;"


def client_stub(function: Function, slot: int, server: int, *, inline: bool) -> str:
    """An inline stub is for the system's own code, which passes no null pointer."""
    declarations = [
        f"{parameter.c_type} {name}" + (f", size_t {name}count" if parameter.kind is Kind.ARRAY else "")
        for name, parameter in _named(function)
    ]
    marker = CALL_PREFIX + function.name

    def body() -> Iterator[str]:
        yield f"KEEP_WITH_CODE({marker});"
        if needs_slot(function):
            yield from _client_by_slot(function, slot, server)
        else:
            yield from _client_by_registers(function, slot, inline)

    # A static twin, since an inline definition of the declared function could not use static helpers.
    name = f"{function.name}_stub" if inline else function.name
    storage = ("static inline " if needs_slot(function) else "ALWAYS_INLINE ") if inline else ""
    return (
        f"__attribute__((weak, used)) const char {marker} = 0;\n"
        + _block(f"{storage}int {name}({', '.join(declarations) or 'void'})", body())
        + (f"#define {function.name} {name}\n" if inline else "")
    )


def _server_by_registers(function: Function, server: Server) -> Iterator[str]:
    count = _WIDE if is_wide(function) else _NARROW
    yield f"const uint32_t in_[] __attribute__((unused)) = {{{', '.join(f'w{i}_' for i in range(count))}}};"
    yield "uint32_t out_[3] = {0};"
    at = 0
    for name, parameter in _named(function):
        if parameter.scalar in _PLAIN and parameter.size <= 4:
            yield f"{parameter.element_type} {name} = ({parameter.element_type})in_[{at}];"
        else:
            yield f"{parameter.element_type} {name};"
            if _goes_in(parameter):
                yield f"__builtin_memcpy((void *)&{name}, &in_[{at}], {parameter.size});"
            else:
                yield f"__builtin_memset((void *)&{name}, 0, {parameter.size});"
        at += _words(parameter) * _goes_in(parameter)
    arguments = ("&" * (parameter.kind is Kind.ONE) + name for name, parameter in _named(function))
    yield f"int status_ = {function.name}({', '.join(arguments)});"
    at = 0
    for name, parameter in _named(function):
        if parameter.copies_out:
            yield f"__builtin_memcpy(&out_[{at}], (const void *)&{name}, {parameter.size});"
            at += _words(parameter)
    if server is Server.SCHEDULER:
        assert at <= 1, f"{function.name}: the scheduler answers with two words"
        yield "scheduler_reply(status_, out_[0]);"
    else:
        yield "invocation_return(status_, out_[0], out_[1], out_[2]);"


def copy_bytes(function: Function, call_size: int) -> int:
    """What the server's copies can take of its stack."""
    if not needs_slot(function):
        return 0
    varying = [p for p in function.parameters if p.kind in (Kind.STRING, Kind.ARRAY)]
    fixed = sum(p.size for p in function.parameters if p.kind in (Kind.VALUE, Kind.ONE))
    padding = sum(p.alignment for p in function.parameters)
    return fixed + padding + call_size * len({p.copies_in for p in varying})


def slot_bytes(function: Function, call_size: int) -> int:
    """The most that a call puts in its slot either way. Each item is padded to a word."""
    varying = [p for p in function.parameters if p.kind in (Kind.STRING, Kind.ARRAY)]
    fixed = sum(4 * _words(p) for p in function.parameters if p not in varying)
    return fixed + 8 * len(varying) + call_size * bool(varying)


def _server_by_slot(function: Function, call_size: int) -> Iterator[str]:
    yield f"uint8_t copies_[{copy_bytes(function, call_size)}];"
    yield "struct marshal call_ = server_begin(w0_, copies_);"
    arguments = []
    for name, parameter in _named(function):
        if parameter.kind is Kind.STRING:
            yield f"const char *{name} = server_string(&call_);"
        elif parameter.kind is Kind.VALUE and parameter.scalar is not Scalar.STRUCT:
            yield f"{'uint8_t' if parameter.scalar is Scalar.BOOL else parameter.element_type} {name} = 0;"
            yield f"marshal_get(&call_, (void *)&{name}, {parameter.size});"
        else:
            if parameter.kind is Kind.ARRAY:
                yield f"size_t {name}count = 0;"
                yield f"marshal_get(&call_, &{name}count, sizeof {name}count);"
            shape = f"{_count(name, parameter)}, {parameter.size}, {parameter.alignment}"
            yield f"void *{name} = server_elements(&call_, {shape}, {_directions(parameter)});"
        by_value = parameter.scalar is Scalar.STRUCT
        arguments.append(f"*({parameter.element_type} *){name}" if by_value else name)
        arguments += [f"{name}count"] * (parameter.kind is Kind.ARRAY)
    yield "if (call_.error) invocation_return(call_.error, 0, 0, 0);"
    yield f"int status_ = {function.name}({', '.join(arguments)});"
    yield "marshal_rewind(&call_);"
    for name, parameter in _named(function):
        if parameter.copies_out:
            yield f"marshal_put(&call_, {name}, {_count(name, parameter)} * {parameter.size});"
    yield "invocation_return(status_, 0, 0, 0);"


def server_stub(function: Function, server: Server, call_size: int) -> str:
    by_slot = needs_slot(function)
    words = 1 if by_slot else _WIDE if is_wide(function) else _NARROW
    body = f"patina_serve_{function.name}"
    head = f"static __attribute__((used)) _Noreturn void {body}"
    head += f"({', '.join(f'uint32_t w{index}_' for index in range(words))})"
    lines = _server_by_slot(function, call_size) if by_slot else _server_by_registers(function, server)
    prologue = server.value + " PROLOGUE_WIDE" * is_wide(function)
    return _block(head, lines) + f"ENTRY({ENTRY_PREFIX}{function.name}, {prologue}, {body})\n"
