"""Tells the jump of a `switch`, which stays in its function, from a jump through a pointer."""

import re
from collections.abc import Callable, Sequence

from patina_rtos.build.instructions import IF, Instruction

#: These add an offset to the program counter.
_RELATIVE = re.compile(rf"tb[bh] \[pc, .*|add{IF} pc, pc, \w+(, lsl #2)?")
_THROUGH_TABLE = re.compile(rf"ldr{IF} pc, \[(\w+), (\w+), lsl #2\]")
_THUMB = 1
_SETUP = 6  # the most instructions between the loading of a table's address and the jump


def is_switch(code: Sequence[Instruction], index: int, word_at: Callable[[int], int]) -> bool:
    """An entry that leads out of the function makes it a table of tail calls."""
    jump, before = code[index], code[max(index - _SETUP, 0) : index][::-1]
    if _RELATIVE.fullmatch(str(jump)) or _enters_unrolled_loop(jump, before):
        return True
    cases = _cases(jump, before, word_at)
    # A case that cannot happen may have its label just past the last instruction.
    inside = range(code[0].address + 1, code[-1].address + 5)
    return bool(cases) and all(case & ~_THUMB in inside for case in cases)


def _enters_unrolled_loop(jump: Instruction, before: Sequence[Instruction]) -> bool:
    """As libgcc's division does: at a label, plus a multiple of the length of one turn."""
    setters = (i for i in before if i.operands.startswith(jump.operands.removeprefix("pc, ") + ","))
    scaled = re.fullmatch(r"add \w+, (\w+), \w+, lsl #\d", str(next(setters, "")))
    from_label = scaled and any(re.fullmatch(rf"addw? {scaled[1]}, pc, #\d+", str(i)) for i in before)
    return jump.name == "mov" and bool(from_label)


def _cases(jump: Instruction, before: Sequence[Instruction], word_at: Callable[[int], int]) -> list[int]:
    """`before` goes backwards from the jump."""
    bounds = (re.fullmatch(r"cmp \w+, (?:#(\d+)|\w+)", str(instruction)) for instruction in before)
    if not (bound := next(filter(None, bounds), None)):  # A computed goto has no check of its index.
        return []
    offsets = range(0, 4 * int(bound[1] or 0) + 1, 4)
    if through := _THROUGH_TABLE.fullmatch(str(jump)):
        table = jump.address + 8 if through[1] == "pc" else _address_in(through[1], before)
        return [word_at(table + offset) for offset in offsets] if table else []
    # In position-independent Thumb code, the entries count from the table.
    base = jump.operands
    if jump.name == "bx" and re.fullmatch(rf"add {base}, ({base}, )?\w+", str(before[0])):
        table = _address_in(base, before[1:])
        return [(table + word_at(table + offset)) % (1 << 32) for offset in offsets] if table else []
    return []


def _address_in(register: str, before: Sequence[Instruction]) -> int | None:
    setters = (i for i in before if i.operands.startswith(f"{register},") and i.name != "cmp")
    if not (setter := next(setters, None)):
        return None
    near = re.fullmatch(r"addw? \w+, pc, #(\d+)", str(setter))
    return (setter.address & ~3) + 4 + int(near[1]) if near else setter.literal
