/* A heap that is the same before each trial, so that each takes the same path, and an audit of it. */
#ifndef ARENA_H
#define ARENA_H

#include <stddef.h>

#define BLOCK 24

/* Blocks that nobody frees lie before each of these. */
extern struct arena_blocks {
    void *between_holes, *last;
} blocks;

/* Called by the next sbrk, which malloc calls with its lock held. */
extern void (*before_growing)(void);

void arena_init(void);
void arena_restore(void);
/* All that is free is free once, and none of it is in use. At most `may_be_lost` bytes are neither. */
void arena_audit(size_t may_be_lost);

#endif
