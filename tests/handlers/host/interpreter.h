/* eBPF as RFC 9669 describes it, with a trap for all that a handler must not do. It shares nothing with
 * lib/bpf. */
#ifndef INTERPRETER_H
#define INTERPRETER_H

#include "world.h"

struct insn {
    uint8_t opcode;
    uint8_t dst : 4, src : 4;
    int16_t offset;
    int32_t imm;
};

enum { LD, LDX, ST, STX, ALU, JMP, JMP32, ALU64, BY_REGISTER = 8 };
enum {
    ADD = 0x00,
    SUB = 0x10,
    MUL = 0x20,
    DIV = 0x30,
    OR = 0x40,
    AND = 0x50,
    LSH = 0x60,
    RSH = 0x70,
    NEG = 0x80,
    MOD = 0x90,
    XOR = 0xa0,
    MOV = 0xb0,
    ARSH = 0xc0,
    END = 0xd0
};
enum {
    JA = 0x00,
    JEQ = 0x10,
    JGT = 0x20,
    JGE = 0x30,
    JSET = 0x40,
    JNE = 0x50,
    JSGT = 0x60,
    JSGE = 0x70,
    EXIT = 0x90,
    JLT = 0xa0,
    JLE = 0xb0,
    JSLT = 0xc0,
    JSLE = 0xd0
};
enum { LDDW = 0x18, MEM = 0x60, MEMSX = 0x80, ATOMIC = 0xc0, FETCH = 1, XCHG = 0xe1, CMPXCHG = 0xf1 };

/* Each returns false if there is no such instruction. */
bool calculate(struct insn insn, uint64_t *dst, uint64_t src);
bool decide(struct insn insn, uint64_t dst, uint64_t src, bool *is_taken);

struct run interpret(const struct insn *program, size_t length, struct world *world);

#endif
