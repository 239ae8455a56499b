"""Orders a program's blocks so that only a loop jumps backward.

The checker takes no backward jump, but clang makes them in code without loops, to share a common ending.
Nothing here is trusted, since the checker sees the result.
"""

import struct
from itertools import pairwise
from typing import NamedTuple

SLOT_BYTES = 8

_SLOT = struct.Struct("<BBhi")
_JUMP_CLASSES = (5, 6)
_ALWAYS, _EXIT = 0x05, 0x95
_FARTHEST = 2**14  # so that every new distance fits its field


class _Slot(NamedTuple):
    opcode: int
    registers: int
    offset: int
    immediate: int

    @property
    def jumps(self) -> bool:
        return self.opcode & 7 in _JUMP_CLASSES and self.opcode != _EXIT

    @property
    def goes_on(self) -> bool:
        return self.opcode not in (_ALWAYS, _EXIT)


def _sorted_blocks(successors: dict[int, set[int]]) -> list[int]:
    """As near to the old order as may be. Where all that is left waits for a loop, the first goes next."""
    left, order = list(successors), []
    while left:
        awaited = {successor for block in left for successor in successors[block]}
        order.append(next((block for block in left if block not in awaited), left[0]))
        left.remove(order[-1])
    return order


def with_forward_jumps(code: bytes) -> tuple[bytes, list[int]]:
    """The same program, and for each of its slots the old one that it stands for. It takes no calls."""
    slots = [_Slot(*fields) for fields in _SLOT.iter_unpack(code)]
    targets = {at: at + 1 + slot.offset for at, slot in enumerate(slots) if slot.jumps}
    is_closed = slots and not slots[-1].goes_on and all(0 <= to < len(slots) for to in targets.values())
    if not is_closed or len(slots) > _FARTHEST or all(to > at for at, to in targets.items()):
        return code, list(range(len(slots)))

    after_ends = (at + 1 for at, slot in enumerate(slots) if slot.jumps or not slot.goes_on)
    ends = dict(pairwise(sorted({0, *targets.values(), *after_ends})))
    successors = {
        start: ({end} if slots[end - 1].goes_on else set())
        | ({targets[end - 1]} if end - 1 in targets else set())
        for start, end in ends.items()
    }
    placed: list[tuple[int, _Slot, int | None]] = []
    new_starts = {}
    for start, following in pairwise([*_sorted_blocks(successors), -1]):
        end = ends[start]
        new_starts[start] = len(placed)
        placed += [(at, slots[at], targets.get(at)) for at in range(start, end)]
        if slots[end - 1].goes_on and following != end:
            placed.append((end - 1, _Slot(_ALWAYS, 0, 0, 0), end))
    moved = (
        slot if to is None else slot._replace(offset=new_starts[to] - at - 1)
        for at, (_, slot, to) in enumerate(placed)
    )
    return b"".join(_SLOT.pack(*slot) for slot in moved), [old for old, _, _ in placed]
