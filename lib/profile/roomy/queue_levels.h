/* For queue.h: a table of all levels. Every operation takes constant time. */

/* All zeros is an empty queue. */
struct queue {
    struct link *first[LEVELS];
    uint32_t top; /* the highest occupied level, or 0 */
    /* A bit for each occupied level between 0 and the top. Most queues hold one level, and never touch it. */
    uint32_t below[2];
};

/* Where a level's first link is. Only that of an occupied level may be changed. */
ALWAYS_INLINE struct link **queue_level(struct queue *queue, uint32_t level) { return &queue->first[level]; }

/* Of the highest level; null if the queue is empty. */
ALWAYS_INLINE struct link *queue_first(const struct queue *queue) { return queue->first[queue->top]; }

ALWAYS_INLINE void queue_append(struct queue *queue, struct link *link, uint32_t level)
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

ALWAYS_INLINE void queue_remove(struct queue *queue, struct link *link, uint32_t level)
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
