#ifndef BPF_BRANCH_H
#define BPF_BRANCH_H

#include "emitter.h"

/* For a jump, with or without a condition. It has given back what it borrowed by the time that it leaves. */
void bpf_emit_branch(struct bpf_emitter *emitter);

#endif
