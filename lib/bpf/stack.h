/* What is known of the program's stack. */
#ifndef BPF_STACK_H
#define BPF_STACK_H

#include "value.h"

/* An access of `bytes` that starts at `first`, `first` + `stride`, or so on up to `last`. These count from
 * the lowest byte of the stack, and the access is in bounds and aligned. */
struct bpf_reach {
    unsigned first, last, stride, bytes;
};

void bpf_stack_write(struct bpf_facts *facts, struct bpf_reach reach, const struct bpf_value *value);
/* NULL unless the access reads back just what was spilled, or the lower half of a number. */
const struct bpf_value *bpf_stack_spill(const struct bpf_facts *facts, struct bpf_reach reach);
bool bpf_stack_is_readable(const struct bpf_facts *facts, struct bpf_reach reach);
void bpf_stack_join(struct bpf_facts *facts, const struct bpf_facts *other);

#endif
