/* With an MPU a frame is seen at its own address, so whatever is allocated must be in a row. */
#ifndef CAPMGR_POOL_H
#define CAPMGR_POOL_H

#include <stdint.h>

/* A frame's number is its address in pages. */
struct frames {
    uint32_t first, count;
};

/* One client's part of the pool, which no other can fragment. Its heap grows from `heap` up, and its
 * pages and stacks from `sharing` down. What it makes to share lies from there to `end`, and can outlive it.
 */
struct window {
    uintptr_t heap, sharing, end;
    uint32_t guard_pages; /* unmapped below each stack */
};

struct pool {
    uint32_t first_frame;
    uint8_t *uses; /* by frame */
    /* The composer has placed the regions and rings that exist from boot, in the order of their making. */
    const uintptr_t *boot_objects;
};

#endif
