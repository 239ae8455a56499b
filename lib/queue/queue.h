/* A priority queue with a circular list for each level. Every operation takes constant time. */
#ifndef QUEUE_H
#define QUEUE_H

#include <queue/list.h>
#include <stdint.h>

#define LEVEL_BITS 6
#define LEVELS     64

/* All zeros is an empty queue. */
struct queue {
    struct link *first[LEVELS];
    uint32_t top; /* the highest occupied level, or 0 */
    /* A bit for each occupied level between 0 and the top. With one level in use it is never touched. */
    uint32_t below[2];
};

ALWAYS_INLINE uint32_t highest_level(uint32_t low, uint32_t high)
{
    return high ? 63 - (uint32_t)__builtin_clz(high) : 31 - (uint32_t)__builtin_clz(low | 1);
}

/* Of the highest level; null if the queue is empty. */
ALWAYS_INLINE struct link *queue_first(const struct queue *queue) { return queue->first[queue->top]; }

FAST_INLINE void queue_append(struct queue *queue, struct link *link, uint32_t level)
{
    if (!list_append(&queue->first[level], link))
        return;
    uint32_t top = queue->top, lower = level;
    if (level > top) {
        queue->top = level;
        lower = top;
    }
    if (lower > 0)
        queue->below[lower / 32] |= 1u << lower % 32;
}

FAST_INLINE void queue_remove(struct queue *queue, struct link *link, uint32_t level)
{
    if (!list_remove(&queue->first[level], link))
        return;
    if (level == queue->top) {
        if ((queue->below[0] | queue->below[1]) == 0) {
            queue->top = 0;
            return;
        }
        level = queue->top = highest_level(queue->below[0], queue->below[1]);
    }
    queue->below[level / 32] &= ~(1u << level % 32);
}

ALWAYS_INLINE void queue_prepend(struct queue *queue, struct link *link, uint32_t level)
{
    queue_append(queue, link, level);
    queue->first[level] = link;
}

#endif
