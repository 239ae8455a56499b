"""Which constants, or arguments of its own, a function holds in its registers at each instruction."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from patina_rtos.compose.callgraph import Memory
from patina_rtos.compose.instructions import IF, Instruction
from patina_rtos.compose.switches import cases_of, is_switch

ARGUMENTS = ("r0", "r1", "r2", "r3")


class Argument(NamedTuple):
    position: int


#: All that a register can hold. One that can hold anything is left out of a State.
Values = frozenset[int | Argument]
State = Mapping[str, Values]

_MOST_VALUES = 4
_REGISTER = re.compile(r"\b(?:r\d+|sb|sl|fp|ip|lr)\b")
_FOLLOWED = re.compile(rf"(movw|movt|mov|ldr|add)[sw]?({IF})")
_KEEPS_FLAGS = re.compile(rf"(movw|movt|mov|ldr|str|add|sub){IF}|it[te]*|nop")
_PAIRS = {"eq": "ne", "cs": "cc", "mi": "pl", "vs": "vc", "hi": "ls", "ge": "lt", "gt": "le"}
_OPPOSITE = _PAIRS | {second: first for first, second in _PAIRS.items()}
_WRITES_NONE = re.compile(rf"(str(?!ex)|stm|push|cm[pn]|tst|teq|it|cbn?z|tb[bh]|vst|vldm|pld)\w*|bx?{IF}")
_WRITES_TWO = re.compile(r"(ldrd|ldrexd|[su]mull|[su]mlal|umaal|smlsld|vmov)")
_WRITEBACK = re.compile(r"^(\w+)!|\[(\w+)[^]]*\][!,]")
_ADDRESS = re.compile(r"\[(\w+)(?:, #(-?\d+))?\]")
_WORD_STORE = re.compile(rf"(strd?|stm(ia|ib)?){IF}|vstr\S*|vstmia")


def _constants(state: State, register: str) -> list[int]:
    """Empty unless it can hold nothing else."""
    values = state.get(register, frozenset())
    constants = [value for value in values if isinstance(value, int)]
    return constants if len(constants) == len(values) else []


def _addresses(state: State, operands: str) -> list[int]:
    match = _ADDRESS.search(operands)
    return [base + int(match[2] or 0) for base in _constants(state, match[1])] if match else []


def _result(kind: str, instruction: Instruction, state: State, memory: Memory) -> Values:
    """Empty if it is unknown."""
    destination, *sources = instruction.operands.split(", ")
    immediate = int(sources[-1][1:]) if re.fullmatch(r"#-?\d+", sources[-1]) else None
    if kind == "ldr":
        words = [memory.constant_at(address) for address in _addresses(state, instruction.operands)] or [
            instruction.literal
        ]
        return frozenset() if None in words else frozenset(word for word in words if word is not None)
    if immediate is None:
        return state.get(sources[0], frozenset()) if kind == "mov" and len(sources) == 1 else frozenset()
    if kind == "movt":
        return frozenset(immediate << 16 | low & 0xFFFF for low in _constants(state, destination))
    if kind == "add":
        return frozenset(c + immediate for c in _constants(state, [destination, *sources][-2]))
    return frozenset([immediate] if len(sources) == 1 else [])


def _written(instruction: Instruction) -> Iterator[str]:
    if instruction.is_call or instruction.name.startswith("svc"):
        yield from (*ARGUMENTS, "ip", "lr")
    elif instruction.name.startswith(("pop", "ldm")):
        yield from _REGISTER.findall(instruction.operands.partition("{")[2])
    elif instruction.name.startswith("mr"):
        yield from _REGISTER.findall(instruction.operands)
    elif not _WRITES_NONE.fullmatch(instruction.name):
        first, *others = instruction.operands.split(", ")
        yield first
        if _WRITES_TWO.match(instruction.name) and others:  # In ARM code the second of a pair is implied.
            implied = others[0].startswith("[")
            yield {"sl": "fp", "ip": "sp"}.get(first) or f"r{int(first[1:]) + 1}" if implied else others[0]
    if base := _WRITEBACK.search(instruction.operands):
        yield base[1] or base[2]


def _join(one: State, other: State) -> State:
    both = {register: values | other[register] for register, values in one.items() if register in other}
    return {register: values for register, values in both.items() if len(values) <= _MOST_VALUES}


def _outcomes(
    instruction: Instruction, state: State, holds: str, memory: Memory
) -> Iterator[tuple[str, State]]:
    """Each with the condition that is then known to hold, so that `a ? b : c` can be followed."""
    followed = _FOLLOWED.fullmatch(instruction.name)
    condition = followed[2] if followed else ""
    if condition and condition != holds:
        yield _OPPOSITE[condition], state
    if not condition or _OPPOSITE[condition] != holds:
        written = set(_written(instruction))
        after = {register: values for register, values in state.items() if register not in written}
        if followed and (values := _result(followed[1], instruction, state, memory)):
            after[instruction.operands.partition(",")[0]] = values
        yield (condition or holds) if _KEEPS_FLAGS.fullmatch(instruction.name) else "", after


def _successors(code: Sequence[Instruction], index: int, state: State, memory: Memory) -> list[int]:
    """Their addresses."""
    instruction, target = code[index], code[index].target
    following = [i.address for i in code[index + 1 : index + 2] if instruction.falls_through]
    if not instruction.is_jump:
        return following
    if target is not None:
        return [target, *following]
    known = {register: each[0] for register in state if len(each := _constants(state, register)) == 1}
    cases = cases_of(code, index, memory.word_at, known) if is_switch(code, index, memory.word_at) else []
    return following + (cases or [i.address for i in code[1:]])


def trace_registers(code: Sequence[Instruction], memory: Memory) -> dict[int, State]:
    """Before each instruction that can be reached."""
    indexes = {instruction.address: index for index, instruction in enumerate(code)}
    entry = {register: frozenset([Argument(at)]) for at, register in enumerate(ARGUMENTS)}
    states: dict[tuple[int, str], State] = {(0, ""): entry} if code else {}
    pending = set(states)
    while pending:
        index, holds = min(pending)
        pending.remove((index, holds))
        successors = [
            indexes[a] for a in _successors(code, index, states[index, holds], memory) if a in indexes
        ]
        for condition, after in _outcomes(code[index], states[index, holds], holds, memory):
            for point in ((successor, condition) for successor in successors):
                joined = _join(states.get(point, after), after)
                if joined != states.get(point):
                    states[point] = joined
                    pending.add(point)
    merged: dict[int, State] = {}
    for (index, _), state in states.items():
        merged[code[index].address] = _join(merged.get(code[index].address, state), state)
    return merged


def stored_to(code: Sequence[Instruction], states: Mapping[int, State]) -> Iterator[int]:
    """The constant addresses at which it stores a word or more."""
    for store in (i for i in code if _WORD_STORE.fullmatch(i.name) and i.address in states):
        state = states[store.address]
        many = (
            _constants(state, store.operands.partition(",")[0].rstrip("!")) if "{" in store.operands else []
        )
        yield from many or _addresses(state, store.operands)
