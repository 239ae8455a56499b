"""ARM and Thumb instructions, as objdump lists them."""

import re
from typing import NamedTuple

IF = "(?:eq|ne|cs|cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)?"

_INSTRUCTION = re.compile(r"^ *([0-9a-f]+):\t([a-z][\w.]*?)(?:\.[nw])?(?:\t([^@;\n]*)(.*))?$", re.MULTILINE)
_WORD = re.compile(r"^ *([0-9a-f]+):\t\.word\t0x([0-9a-f]+)", re.MULTILINE)
_TARGET = re.compile(r"(?:\w+, )?([0-9a-f]+) <")
_POOL_ADDRESS = re.compile(r"[@;] \(?([0-9a-f]+) <")
_CALL = re.compile(f"blx?{IF}")
_JUMP = re.compile(f"bx?{IF}|cbn?z|tb[bh]")
_RETURN = re.compile(rf"bx{IF} lr|mov{IF} pc, lr|ldr{IF} pc, \[sp\].*|pop\w* .*pc}}|ldm\w* (sp|fp)\b.*pc}}")
_ENDS_FLOW = re.compile(r"(b|bx|tbb|tbh) .*|(mov|ldr|add) pc,.*|(pop|ldm|ldmia|ldmfd) .*pc}")


class Instruction(NamedTuple):
    address: int
    name: str
    operands: str
    literal: int | None  # what it loads from the function's pool of constants

    def __str__(self) -> str:
        return f"{self.name} {self.operands}"

    @property
    def is_call(self) -> bool:
        return bool(_CALL.fullmatch(self.name))

    @property
    def is_jump(self) -> bool:
        """Anything that sets the program counter, but a call or a return."""
        sets_counter = self.operands.startswith("pc,") or self.operands.endswith("pc}")
        is_branch = _JUMP.fullmatch(self.name) or (sets_counter and not self.name.startswith(("st", "push")))
        return bool(is_branch and not _RETURN.fullmatch(str(self)))

    @property
    def target(self) -> int | None:
        """Of a call or a jump; None if it is computed."""
        match = _TARGET.match(self.operands)
        return int(match[1], 16) if match else None

    @property
    def falls_through(self) -> bool:
        return not _ENDS_FLOW.fullmatch(str(self))


def parse_listing(listing: str) -> tuple[list[Instruction], dict[int, int]]:
    """One function's code, and the words of data in it by their addresses."""
    words = {int(address, 16): int(word, 16) for address, word in _WORD.findall(listing)}
    code = []
    for address, name, operands, remark in _INSTRUCTION.findall(listing):
        pooled = _POOL_ADDRESS.match(remark) if name.startswith("ldr") and "[pc" in operands else None
        literal = words.get(int(pooled[1], 16)) if pooled else None
        code.append(Instruction(int(address, 16), name, operands.strip(), literal))
    return code, words
