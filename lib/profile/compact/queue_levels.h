/* For queue.h: a list of the occupied levels, from the highest down. Finding one takes a step for each
 * above it, and there are no more of those than threads. */

struct level {
    struct link *first;
    struct level *lower;
    uint32_t number;
};

/* All zeros is an empty queue. */
struct queue {
    struct level *highest;
    uint32_t top; /* its number, or 0 */
};

/* For all queues of the component. The composer sizes it for the most that they can occupy at once. */
extern struct level queue_spare_levels[];
static struct level *freed_levels;
static uint32_t touched_levels;

ALWAYS_INLINE struct level **queue_seek(struct queue *queue, uint32_t number)
{
    struct level **place = &queue->highest;
    while (*place && (*place)->number > number)
        place = &(*place)->lower;
    return place;
}

/* Where a level's first link is. Only that of an occupied level may be changed. */
static inline struct link **queue_level(struct queue *queue, uint32_t number)
{
    static struct link *none;
    struct level *level = *queue_seek(queue, number);
    return level && level->number == number ? &level->first : &none;
}

/* Of the highest level; null if the queue is empty. */
ALWAYS_INLINE struct link *queue_first(const struct queue *queue)
{
    return queue->highest ? queue->highest->first : NULL;
}

static OUT_OF_LINE __attribute__((unused)) void queue_append(struct queue *queue, struct link *link,
                                                             uint32_t number)
{
    struct level **place = queue_seek(queue, number), *level = *place;
    if (!level || level->number != number) {
        level = freed_levels ? freed_levels : &queue_spare_levels[touched_levels++];
        freed_levels = level->lower;
        *level = (struct level){NULL, *place, number};
        *place = level;
        queue->top = queue->highest->number;
    }
    list_append(&level->first, link);
}

static OUT_OF_LINE __attribute__((unused)) void queue_remove(struct queue *queue, struct link *link,
                                                             uint32_t number)
{
    struct level **place = queue_seek(queue, number), *level = *place;
    if (!list_remove(&level->first, link))
        return;
    *place = level->lower;
    level->lower = freed_levels;
    freed_levels = level;
    queue->top = queue->highest ? queue->highest->number : 0;
}
