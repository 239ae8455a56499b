/*
 * Brings one instruction's operands into native registers. The frame, from sp upward, holds the halves that
 * found no register, the registers that an instruction borrows, and the program's stack.
 *
 * Nothing here changes the flags, but all of it may emit code. So take operands and scratch registers before
 * an IT block or a loop, never inside.
 */
#ifndef BPF_EMITTER_H
#define BPF_EMITTER_H

#include "halves.h"
#include "thumb.h"

struct bpf_emitter {
    struct thumb out;
    struct bpf_job *job;
    struct bpf_places places;
    unsigned frame_bytes;
    unsigned touched, most_borrowed; /* The first pass finds these, for the prologues of the later ones. */

    /* Of the present instruction. */
    struct bpf_instruction instruction;
    const struct bpf_note *note;
    struct bpf_use use;
    unsigned occupied, in_use; /* Sets of native registers: with a live half, and not to be borrowed. */
    unsigned borrowed_count;
    uint8_t borrowed[BPF_NATIVES];
};

enum bpf_side { BPF_LEFT, BPF_RIGHT };

struct bpf_pair {
    uint8_t low, high;
};

void bpf_begin_instruction(struct bpf_emitter *emitter);
/* Gives back what was borrowed. */
void bpf_end_instruction(struct bpf_emitter *emitter);
unsigned bpf_scratch(struct bpf_emitter *emitter);
struct bpf_pair bpf_scratch_pair(struct bpf_emitter *emitter);

/* These give registers that must not be changed. */
unsigned bpf_read_half(struct bpf_emitter *emitter, unsigned half);
struct thumb_operand bpf_low_operand(struct bpf_emitter *emitter, enum bpf_side side);
/* It may be the lower half's register, shifted. */
struct thumb_operand bpf_high_operand(struct bpf_emitter *emitter, enum bpf_side side);
unsigned bpf_in_register(struct bpf_emitter *emitter, struct thumb_operand operand);
unsigned bpf_read_low(struct bpf_emitter *emitter, enum bpf_side side);
struct bpf_pair bpf_read_pair(struct bpf_emitter *emitter, enum bpf_side side);
void bpf_copy_pair(struct bpf_emitter *emitter, struct bpf_pair to, enum bpf_side side);

/* Where to compute a half, and how to put it in its place afterwards. Both allow one that is not needed. */
unsigned bpf_destination(struct bpf_emitter *emitter, unsigned half);
void bpf_write_half(struct bpf_emitter *emitter, unsigned half, unsigned native);
struct bpf_pair bpf_destination_pair(struct bpf_emitter *emitter);
void bpf_write_pair(struct bpf_emitter *emitter, struct bpf_pair pair);
/* For a result that was computed in 32 bits. This one may change the flags. */
void bpf_write_widened(struct bpf_emitter *emitter, unsigned native);

/* As thumb_try, but takes a scratch register for a constant that needs one. */
void bpf_operate(struct bpf_emitter *emitter, enum thumb_operation operation, enum thumb_flags flags,
                 unsigned to, unsigned from, struct thumb_operand operand);

static inline void bpf_compute_word(struct bpf_emitter *emitter, enum thumb_operation operation, unsigned to,
                                    unsigned from, struct thumb_operand operand)
{
    bpf_operate(emitter, operation, THUMB_ANY_FLAGS, to, from, operand);
}

static inline void bpf_compare(struct bpf_emitter *emitter, unsigned native, struct thumb_operand operand)
{
    bpf_operate(emitter, THUMB_SUB, THUMB_SET_FLAGS, THUMB_NONE, native, operand);
}

#endif
