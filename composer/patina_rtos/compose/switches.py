"""Tells the jump of a `switch`, which stays in its function, from a jump through a pointer."""

import re
from collections.abc import Callable, Mapping, Sequence

from patina_rtos.compose.instructions import IF, Instruction

#: These add an offset to the program counter.
_RELATIVE = re.compile(rf"tb[bh] \[pc, .*|add{IF} pc, pc, \w+(, lsl #2)?")
_THROUGH_TABLE = re.compile(rf"ldr{IF} pc, \[(\w+), (\w+), lsl #2\]")
_ADDRESS_BITS = 0xFFFF_FFFE  # without the bit that selects Thumb
_MOST_CASES = 1 << 16
_SETUP = 6  # the most instructions between the loading of a table's address and the jump


def is_switch(code: Sequence[Instruction], index: int, word_at: Callable[[int], int]) -> bool:
    """An entry that leads out of the function makes it a table of tail calls."""
    jump, before = code[index], _before(code, index)
    if _RELATIVE.fullmatch(str(jump)) or _enters_unrolled_loop(jump, before):
        return True
    count = _count(before)  # A computed goto has no check of its index.
    cases = [] if count is None else _from_words(jump, before, max(count, 1), word_at)
    # A case that cannot happen may have its label just past the last instruction.
    inside = range(code[0].address + 1, code[-1].address + 5)
    return bool(cases) and all(case in inside for case in cases)


def cases_of(
    code: Sequence[Instruction], index: int, word_at: Callable[[int], int], constants: Mapping[str, int]
) -> list[int]:
    """Where a jump through a table leads; empty if that is unknown. `constants`: registers at the jump."""
    jump, before = code[index], _before(code, index)
    if not (count := _count(before)):
        return []

    def entries(table: int, size: int, signed: bool = False) -> list[int]:
        words = (word_at(table + size * case).to_bytes(4, "little") for case in range(count))
        return [int.from_bytes(word[:size], "little", signed=signed) for word in words]

    if jump.name in ("tbb", "tbh"):
        return [jump.address + 4 + 2 * n for n in entries(jump.address + 4, 1 if jump.name == "tbb" else 2)]
    if jump.name == "addls":  # A table of branches follows.
        return [jump.address + 8 + 4 * case for case in range(count)]
    if jump.name == "add" and (load := re.fullmatch(r"ldr(s?)([bh]) \w+, \[(\w+), \w+\]", str(before[0]))):
        table = constants.get(load[3]) or _address_in(load[3], before[1:])
        steps = entries(table, 1 if load[2] == "b" else 2, bool(load[1])) if table else []
        return [jump.address + 8 + 4 * n for n in steps]
    return _from_words(jump, before, count, word_at)


def _before(code: Sequence[Instruction], index: int) -> Sequence[Instruction]:
    """Backwards from the jump."""
    return code[max(index - _SETUP, 0) : index][::-1]


def _count(before: Sequence[Instruction]) -> int | None:
    """Of the cases, from the check of the index: 0 if that does not tell, None if there is none."""
    checks = (re.fullmatch(r"cmp \w+, (?:#(\d+)|\w+)", str(instruction)) for instruction in before)
    check = next(filter(None, checks), None)
    return None if not check else int(check[1]) + 1 if check[1] and int(check[1]) < _MOST_CASES else 0


def _enters_unrolled_loop(jump: Instruction, before: Sequence[Instruction]) -> bool:
    """As libgcc's division does: at a label, plus a multiple of the length of one turn."""
    setters = (i for i in before if i.operands.startswith(jump.operands.removeprefix("pc, ") + ","))
    scaled = re.fullmatch(r"add \w+, (\w+), \w+, lsl #\d", str(next(setters, "")))
    from_label = scaled and any(re.fullmatch(rf"addw? {scaled[1]}, pc, #\d+", str(i)) for i in before)
    return jump.name == "mov" and bool(from_label)


def _from_words(
    jump: Instruction, before: Sequence[Instruction], count: int, word_at: Callable[[int], int]
) -> list[int]:
    table, origin = None, 0
    if through := _THROUGH_TABLE.fullmatch(str(jump)):
        table = jump.address + 8 if through[1] == "pc" else _address_in(through[1], before)
    elif jump.name == "bx" and re.fullmatch(rf"add ({jump.operands}, )+\w+", str(before[0])):
        # In position-independent Thumb code, the entries count from the table.
        table = origin = _address_in(jump.operands, before[1:]) or 0
    return [(origin + word_at(table + 4 * case)) & _ADDRESS_BITS for case in range(count)] if table else []


def _address_in(register: str, before: Sequence[Instruction]) -> int | None:
    setters = (i for i in before if i.operands.startswith(f"{register},") and i.name != "cmp")
    if not (setter := next(setters, None)):
        return None
    near = re.fullmatch(r"addw? \w+, pc, #(\d+)", str(setter))
    return (setter.address & ~3) + 4 + int(near[1]) if near else setter.literal
