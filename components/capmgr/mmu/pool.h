/* With an MMU any frame can go anywhere. */
#ifndef CAPMGR_POOL_H
#define CAPMGR_POOL_H

#include <stdint.h>

/* Chained through `next_frame`. */
struct frames {
    uint32_t first, last, count;
};

/* The addresses at which capmgr may map for one client. The heap's range is as large as the quota. */
struct window {
    uintptr_t heap, start, end;
};

struct pool {
    uintptr_t physical, address;
    uint32_t pages;
    uint32_t *next_frame;
};

#endif
