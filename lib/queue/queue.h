/* A priority queue with a circular list for each level. The board's profile says how levels are found. */
#ifndef QUEUE_H
#define QUEUE_H

#include <queue/list.h>
#include <stdint.h>

#define LEVELS 64

ALWAYS_INLINE uint32_t highest_level(uint32_t low, uint32_t high)
{
    return high ? 63 - (uint32_t)__builtin_clz(high) : 31 - (uint32_t)__builtin_clz(low | 1);
}

#include <queue_levels.h>

ALWAYS_INLINE void queue_prepend(struct queue *queue, struct link *link, uint32_t level)
{
    queue_append(queue, link, level);
    *queue_level(queue, level) = link;
}

#endif
