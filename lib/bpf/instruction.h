/* Instructions as the checker and the translator both see them. */
#ifndef BPF_INSTRUCTION_H
#define BPF_INSTRUCTION_H

#include "job.h"

/* Up to BPF_SWAP these are the codes of RFC 9669. */
enum bpf_operation {
    BPF_ADD,
    BPF_SUB,
    BPF_MUL,
    BPF_DIV,
    BPF_OR,
    BPF_AND,
    BPF_LSH,
    BPF_RSH,
    BPF_NEG,
    BPF_MOD,
    BPF_XOR,
    BPF_MOV,
    BPF_ARSH,
    BPF_SWAP,
    BPF_EXTEND, /* the sign of `bytes` bytes */
    BPF_CONSTANT,
    BPF_LOAD,
    BPF_STORE,
    BPF_ATOMIC,
    BPF_JUMP,
    BPF_BRANCH,
    BPF_EXIT,
};

/* Each differs from its opposite in the lowest bit. */
enum bpf_relation { BPF_EQ, BPF_NE, BPF_LT, BPF_GE, BPF_GT, BPF_LE, BPF_SOME_BIT, BPF_NO_BIT };

/* The other atomic operations have the codes of their arithmetic. */
enum { BPF_EXCHANGE = 14, BPF_COMPARE_EXCHANGE = 15 };

enum { BPF_FRAME_POINTER = 10, BPF_NONE = 16 };

/* result = left OPERATION right. An access goes to left + offset, and stores right. */
struct bpf_instruction {
    enum bpf_operation operation;
    uint8_t result, left, right; /* Registers, or BPF_NONE. With no `right`, the immediate stands in. */
    uint8_t bytes;
    uint8_t variant; /* A branch's relation, or an atomic's operation. */
    bool is_wide, is_signed;
    int16_t offset;
    int32_t immediate, upper_immediate;
    unsigned next, target;
};

/* Refuses all that is wrong with a program whatever its values, and starts the notes. */
bool bpf_check_form(struct bpf_job *job);
/* For a program of good form. It rewrites some pairs of instructions to simpler ones with the same effect. */
struct bpf_instruction bpf_decode(const struct bpf_job *job, unsigned at);

static inline bool bpf_divides(const struct bpf_instruction *instruction)
{
    return instruction->operation == BPF_DIV || instruction->operation == BPF_MOD;
}

static inline bool bpf_compares_and_exchanges(const struct bpf_instruction *instruction)
{
    return instruction->operation == BPF_ATOMIC && instruction->variant == BPF_COMPARE_EXCHANGE;
}

#endif
