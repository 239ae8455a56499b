/* Arithmetic on what is known of numbers. Every result includes all that could really come out. */
#ifndef BPF_VALUE_H
#define BPF_VALUE_H

#include "instruction.h"

/* An origin is 0, or one more than the index of the instruction that made the value. With no loops, that
 * runs at most once. A copy of just the lower half has this bit as well. */
#define BPF_LOWER_HALF_ONLY 0x8000u

struct bpf_bounds {
    int64_t least, most;
};

struct bpf_value bpf_constant(uint64_t number);
/* Any number of so many bytes, widened to 64 bits. */
struct bpf_value bpf_any(unsigned bytes, bool is_signed);
struct bpf_value bpf_between(int64_t least, int64_t most);
struct bpf_value bpf_lower_half(struct bpf_value value);
/* Of the whole number, which needs something known of its upper half. */
struct bpf_bounds bpf_bounds_of(const struct bpf_value *value);

struct bpf_value bpf_compute(const struct bpf_instruction *instruction, struct bpf_value left,
                             struct bpf_value right);
void bpf_join(struct bpf_value *value, const struct bpf_value *other);
/* Narrows both to the cases in which the relation holds. Returns false if there are none. */
bool bpf_assume(const struct bpf_instruction *branch, enum bpf_relation relation, struct bpf_value *left,
                struct bpf_value *right);
/* For a value whose lower half is that of `other` less `difference`. */
void bpf_learn(struct bpf_value *value, const struct bpf_value *other, uint32_t difference);

#endif
