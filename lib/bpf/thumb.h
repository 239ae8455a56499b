/* Encodes the Thumb-2 instructions that the Cortex-A9 and the Cortex-M4 share. */
#ifndef BPF_THUMB_H
#define BPF_THUMB_H

#include <stdbool.h>
#include <stdint.h>

struct thumb {
    uint16_t *code; /* NULL while only measuring. */
    uint32_t halfwords, instructions;
};

/* As a destination THUMB_NONE makes a comparison, and as the first operand of THUMB_ORR a move. */
enum { THUMB_SP = 13, THUMB_LR = 14, THUMB_NONE = 15 };

enum thumb_operation {
    THUMB_AND,
    THUMB_BIC,
    THUMB_ORR,
    THUMB_ORN,
    THUMB_EOR,
    THUMB_ADD = 8,
    THUMB_ADC = 10,
    THUMB_SBC,
    THUMB_SUB = 13,
    THUMB_RSB,
};
enum thumb_shift { THUMB_LSL, THUMB_LSR, THUMB_ASR };
enum thumb_condition {
    THUMB_EQ,
    THUMB_NE,
    THUMB_HS,
    THUMB_LO,
    THUMB_MI,
    THUMB_PL,
    THUMB_HI = 8,
    THUMB_LS,
    THUMB_GE,
    THUMB_LT,
    THUMB_GT,
    THUMB_LE,
    THUMB_ALWAYS,
};
/* Inside an IT block, all but comparisons need THUMB_KEEP_FLAGS. */
enum thumb_flags { THUMB_ANY_FLAGS, THUMB_SET_FLAGS, THUMB_KEEP_FLAGS };

/* These are their own encodings, without the registers. */
#define THUMB_MLA   0xfb000000u
#define THUMB_MLS   0xfb000010u
#define THUMB_UMULL 0xfba00000u
#define THUMB_UMLAL 0xfbe00000u
#define THUMB_UMAAL 0xfbe00060u
#define THUMB_CLZ   0xfab0f080u
#define THUMB_REV   0xfa90f080u

/* A register, perhaps shifted by 1 to 31, or with THUMB_NONE a constant. */
struct thumb_operand {
    uint32_t constant;
    uint8_t native, shift, amount;
};

static inline struct thumb_operand thumb_constant(uint32_t constant)
{
    return (struct thumb_operand){.constant = constant, .native = THUMB_NONE};
}

static inline struct thumb_operand thumb_shifted(unsigned native, enum thumb_shift shift, unsigned amount)
{
    return (struct thumb_operand){.native = native, .shift = amount ? shift : THUMB_LSL, .amount = amount};
}

static inline struct thumb_operand thumb_register(unsigned native)
{
    return thumb_shifted(native, THUMB_LSL, 0);
}

/* Emits nothing and returns false if the operand is a constant that no form of the instruction holds. */
bool thumb_try(struct thumb *out, enum thumb_operation operation, enum thumb_flags flags, unsigned to,
               unsigned from, struct thumb_operand operand);
void thumb_move(struct thumb *out, enum thumb_flags flags, unsigned to, struct thumb_operand operand);
/* By the lowest byte of a register. */
void thumb_shift_by(struct thumb *out, enum thumb_shift shift, unsigned to, unsigned from, unsigned count);
/* For THUMB_MLA and THUMB_MLS, `low` is the addend or THUMB_NONE, and `high` the result. */
void thumb_multiply(struct thumb *out, uint32_t encoding, unsigned low, unsigned high, unsigned a,
                    unsigned b);
void thumb_unary(struct thumb *out, uint32_t encoding, unsigned to, unsigned from);
void thumb_extract(struct thumb *out, bool is_signed, unsigned to, unsigned from, unsigned bits);

enum thumb_access { THUMB_STORE, THUMB_LOAD, THUMB_LOAD_SIGNED };
static inline bool thumb_reaches(int32_t offset) { return offset > -256 && offset < 4096; }
void thumb_transfer(struct thumb *out, enum thumb_access access, unsigned bytes, unsigned native,
                    unsigned base, int32_t offset);

/* Makes the next one to three instructions depend on the condition. */
void thumb_if(struct thumb *out, enum thumb_condition condition, unsigned count);

#define THUMB_NEAR_HALFWORDS 64 /* The most that a near branch may skip. */
/* Targets count halfwords from the start of the code. */
void thumb_branch(struct thumb *out, enum thumb_condition condition, uint32_t target, bool is_near);
/* For r0 to r7, and a near target that is not the next instruction. */
void thumb_branch_on_zero(struct thumb *out, enum thumb_condition condition, unsigned native,
                          uint32_t target);

/* `saved` is a set of registers. */
void thumb_enter(struct thumb *out, unsigned saved, unsigned frame_bytes);
void thumb_leave(struct thumb *out, unsigned saved, unsigned frame_bytes);

#endif
