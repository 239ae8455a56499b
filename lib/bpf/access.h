#ifndef BPF_ACCESS_H
#define BPF_ACCESS_H

#include "emitter.h"

/* For a load, a store or an atomic operation. Up to 32 bits, each load or store is one native access. */
void bpf_emit_access(struct bpf_emitter *emitter);

#endif
