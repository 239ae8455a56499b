"""Just enough of eBPF's encoding to write small programs by hand."""

import struct

ALU, JMP, JMP32, ALU64 = 4, 5, 6, 7
ADD, SUB, MUL, DIV, OR, AND, LSH, RSH, NEG, MOD, XOR, MOV, ARSH = range(0, 0xD0, 0x10)
JA, JEQ, JGT, JGE, JSET, JNE, JSGT = range(0, 0x70, 0x10)
_SIZES = {4: 0, 2: 8, 1: 16, 8: 24}


class Register(int):
    pass


R0, R1, R2, R3, R4, R5, R6, R7, R8, R9, R10 = map(Register, range(11))
REGISTERS, STATE, OTHER, FRAME = R1, R2, R3, R10


def slot(opcode, destination=0, source=0, offset=0, immediate=0):
    return struct.pack("<BBhI", opcode, source << 4 | destination, offset, immediate % 2**32)


def op(code, destination, operand=0, kind=ALU64, offset=0):
    if isinstance(operand, Register):
        return slot(code | kind | 8, destination, operand, offset)
    return slot(code | kind, destination, 0, offset, operand)


def jump(code, left, right, distance, kind=JMP):
    return op(code, left, right, kind, distance)


def load(size, destination, base, offset=0):
    return slot(0x61 | _SIZES[size], destination, base, offset)


def store(size, base, offset, value):
    if isinstance(value, Register):
        return slot(0x63 | _SIZES[size], base, value, offset)
    return slot(0x62 | _SIZES[size], base, 0, offset, value)


def atomic(size, base, offset, source, code=ADD):
    return slot(0xC3 | _SIZES[size], base, source, offset, code)


EXIT = slot(0x95)
DONE = op(MOV, R0, 0) + EXIT
