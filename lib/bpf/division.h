/* Division without a divide instruction, which the Cortex-A9 lacks. */
#ifndef BPF_DIVISION_H
#define BPF_DIVISION_H

#include "emitter.h"

#define BPF_NEWTON_STEPS 5 /* The first guess is right to one bit, and each step doubles that. */

/* Each gives the quotient or the remainder, as the present instruction asks. */
void bpf_divide_word(struct bpf_emitter *emitter, unsigned to);
void bpf_divide_pair(struct bpf_emitter *emitter);

#endif
