/* Sealed domains. No manager can reach their memory, so what is left to guard is their frames: a manager must
 * neither read one, nor make one go on anywhere but where it stopped, nor with other registers. */
#ifndef KERNEL_SEALED_SEAL_H
#define KERNEL_SEALED_SEAL_H

#include "../platform.h"
#include <kernel/entry_table.h>
#include <kernel/seal.h>

/* The pc of a frame that must not go on. It differs from RECALL_ADDRESS, also after a frame_rewind(). */
#define DISARMED_ADDRESS (RECALL_ADDRESS + 64)

/* In `held_pc`. A true pc is even, and one that is held for good is 0 or code. */
#define HELD_FOR_GOOD 1u
#define MAY_START     (RECALL_ADDRESS | HELD_FOR_GOOD)

struct seal_plan {
    uint32_t domain;
    struct range code, pages;
    uint32_t entry_count;
    uintptr_t main_stack;
    struct frame **frames; /* those at home first, in the order of their threads */
    uint32_t home_count, frame_count;
#if HAS_RETYPING
    struct range addresses[2]; /* at which nobody else maps */
    const struct boot_mapping *mappings;
    uint32_t mapping_count;
    uintptr_t pages_physical;
    const uintptr_t *visit_stacks;
#endif
};

struct seal {
    const struct seal_plan *plan;
    uint32_t homes_made, visits_made;
    uint32_t unswept; /* frames that may still hold a thread of the last run */
    bool is_ready, has_main_stack;
};

struct granted_device {
    struct range range;
    uint32_t driver;
};

extern const struct sealed_plan {
    const struct seal_plan *plans;
    struct seal *seals;
    uint32_t count;
#if HAS_RETYPING
    const struct granted_device *devices; /* by address */
    uint32_t device_count;
#else
    struct range pages; /* the part of the pool that sealed domains have */
#endif
} kernel_sealed_plan;

/* From the CPU: leaves a frame at home without a stack. If it is dispatched, it touches none of its domain's
 * memory. */
void frame_forget_stack(struct frame *frame);

#endif
