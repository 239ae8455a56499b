/* The translator's objects, and what the composer tells it. */
#ifndef BPFMGR_PLAN_H
#define BPFMGR_PLAN_H

#include <bpf/bpf.h>
#include <stdbool.h>

struct attachment {
    bool uses_second_state;
    const struct device_plan *other;
    uint32_t sender; /* the thread that began `next_program` */
    uint64_t next_program[BPF_MOST_INSTRUCTIONS];
};

struct handler_plan {
    uint32_t index; /* the kernel's */
    uint32_t most_cost, room;
    /* There are two states, one after the other, so that the owner can still read the last program's. */
    uintptr_t owners_states, kernels_states;
    struct attachment *attachment;
};

struct device_plan {
    uint32_t owner;      /* 0 unless that has handlers */
    uintptr_t registers; /* as the kernel sees them */
    uint32_t bytes;
    const struct handler_plan *handler; /* or null */
};

extern const struct bpfmgr_plan {
    const struct device_plan *devices; /* by the index in a handle */
    uint32_t device_count, index_mask;
    uint32_t *code; /* as large as the largest room */
} bpfmgr_plan;

#endif
