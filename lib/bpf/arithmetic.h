#ifndef BPF_ARITHMETIC_H
#define BPF_ARITHMETIC_H

#include "emitter.h"

/* For an instruction that only computes. */
void bpf_emit_arithmetic(struct bpf_emitter *emitter);
/* to = left OPERATION the instruction's right operand, for the operations below but BPF_NEG. */
void bpf_combine_pairs(struct bpf_emitter *emitter, enum bpf_operation operation, struct bpf_pair to,
                       struct bpf_pair left);

static inline enum thumb_operation bpf_native_operation(enum bpf_operation operation)
{
    static const uint8_t natives[] = {[BPF_ADD] = THUMB_ADD, [BPF_SUB] = THUMB_SUB, [BPF_OR] = THUMB_ORR,
                                      [BPF_AND] = THUMB_AND, [BPF_NEG] = THUMB_RSB, [BPF_XOR] = THUMB_EOR};
    return natives[operation];
}

#endif
