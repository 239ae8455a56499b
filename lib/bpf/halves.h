/*
 * The translator treats each half of an eBPF register as a variable of its own. Most upper halves are never
 * needed, or follow from the lower half, and then take neither a register nor an instruction.
 */
#ifndef BPF_HALVES_H
#define BPF_HALVES_H

#include "instruction.h"

#define BPF_HALVES         (2 * BPF_FRAME_POINTER)
#define BPF_NATIVES        14 /* r0 to r12, and lr */
#define BPF_FIRST_IN_FRAME 16

static inline unsigned bpf_low(unsigned number) { return 2 * number; }
static inline unsigned bpf_high(unsigned number) { return 2 * number + 1; }

/* Those that need no saving come first. */
extern const uint8_t bpf_natives_in_order[BPF_NATIVES];

/* What one instruction's native code does. The sets have a bit for each half. */
struct bpf_use {
    uint32_t reads, writes, live_after;
    bool is_needed;
    bool takes_both_halves; /* Otherwise it works in 32 bits, and widens the result if that is needed. */
};

/* A half keeps one place throughout: a native register, or BPF_FIRST_IN_FRAME plus a word of the frame. */
struct bpf_places {
    uint8_t of[BPF_HALVES];
    unsigned frame_words;
};

/* Fills in the workspace's `live`, and gives halves that are never live together the same register. */
void bpf_place_halves(const struct bpf_job *job, struct bpf_places *places);
struct bpf_use bpf_use_of(const struct bpf_job *job, unsigned at, const struct bpf_instruction *instruction);

#endif
