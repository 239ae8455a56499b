/* Time-outs, kept so that those of less urgent threads never delay a more urgent one.
 *
 * Each priority has its own heap, and levels are examined from the top down, no further than the
 * level that is about to run. A level whose first time-out comes before those of all levels above it
 * is a "step". The alarm belongs at the lowest step. A change to a level's first time-out makes that
 * level, and all below it, unexamined again. So every step lies above every unexamined level. */
#ifndef SCHED_TIMEOUTS_H
#define SCHED_TIMEOUTS_H

#include <queue/queue.h>
#include <heap/heap.h>

#define TIME_NEVER UINT64_MAX
/* Bounds one call of timeouts_examine(). */
#define LEVELS_AT_A_TIME 4
/* A heap up to this size is changed along with other work; a larger one in a step of its own. */
#define SMALL_HEAP 3

struct timeout {
    struct heap_node node; /* its key is the time */
    uint32_t level;
};

struct timeouts {
    uint64_t occupied, unexamined, steps; /* a bit for each level */
    uint32_t frontier;                    /* one more than the highest unexamined level; 0 if there is none */
    struct heap heaps[LEVELS];
};

ALWAYS_INLINE uint64_t level_bit(uint32_t level) { return (uint64_t)1 << level; }
ALWAYS_INLINE uint32_t highest_of(uint64_t levels)
{
    return highest_level((uint32_t)levels, (uint32_t)(levels >> 32));
}
ALWAYS_INLINE uint32_t lowest_of(uint64_t levels)
{
    uint32_t low = (uint32_t)levels, high = (uint32_t)(levels >> 32);
    return (uint32_t)(low ? __builtin_ctz(low) : 32 + __builtin_ctz(high));
}
ALWAYS_INLINE bool timeout_is_filed(const struct timeout *timeout) { return timeout->node.position != 0; }

FAST_INLINE void timeouts_set_unexamined(struct timeouts *all, uint64_t levels)
{
    all->unexamined = levels;
    all->frontier = levels ? highest_of(levels) + 1 : 0;
}

FAST_INLINE void timeouts_first_changed(struct timeouts *all, uint32_t level)
{
    uint64_t bit = level_bit(level), from_here_down = bit | (bit - 1);
    all->occupied = all->heaps[level].size > 0 ? all->occupied | bit : all->occupied & ~bit;
    all->steps &= ~from_here_down;
    timeouts_set_unexamined(all, (all->unexamined | from_here_down) & all->occupied);
}

static inline void timeouts_add(struct timeouts *all, struct timeout *timeout, uint32_t level)
{
    timeout->level = level;
    heap_insert(&all->heaps[level], &timeout->node);
    if (timeout->node.position == 1)
        timeouts_first_changed(all, level);
}

FAST_INLINE void timeouts_remove(struct timeouts *all, struct timeout *timeout)
{
    bool was_first = timeout->node.position == 1;
    heap_remove(&all->heaps[timeout->level], &timeout->node);
    if (was_first)
        timeouts_first_changed(all, timeout->level);
}

FAST_INLINE uint64_t earliest_of(const struct timeouts *all, uint64_t steps)
{
    return steps ? all->heaps[lowest_of(steps)].nodes[1]->key : TIME_NEVER;
}

/* The earliest time-out of the examined levels. */
ALWAYS_INLINE uint64_t timeouts_earliest(const struct timeouts *all) { return earliest_of(all, all->steps); }

ALWAYS_INLINE uint64_t without_lowest(uint64_t levels) { return levels & (levels - 1); }

struct due_step {
    struct timeout *first;
    uint64_t steps;      /* itself, and those above */
    uint64_t next_above; /* the earliest time-out of those, which is not due */
};

/* After the alarm, most often the highest step that is due is one of the lowest two, and no level above it
 * needs another look. False if that is not so, or if it is not a small heap above `floor`. */
ALWAYS_INLINE bool timeouts_find_due(const struct timeouts *all, uint32_t floor, uint64_t now,
                                     struct due_step *due)
{
    uint64_t steps = all->steps;
    if (UNLIKELY(!steps))
        return false;
    uint64_t next_above = earliest_of(all, without_lowest(steps));
    if (UNLIKELY(next_above <= now)) {
        steps = without_lowest(steps);
        next_above = earliest_of(all, without_lowest(steps));
        if (next_above <= now)
            return false;
    }
    uint32_t level = lowest_of(steps);
    const struct heap *heap = &all->heaps[level];
    *due = (struct due_step){CONTAINER_OF(heap->nodes[1], struct timeout, node), steps, next_above};
    return level > floor && heap->size <= SMALL_HEAP && heap->nodes[1]->key <= now;
}

/* Removes the step's first time-out, and examines its level again. */
ALWAYS_INLINE void timeouts_take_due(struct timeouts *all, const struct due_step *due, uint64_t now)
{
    struct heap *heap = &all->heaps[due->first->level];
    uint64_t bit = due->steps & -due->steps, unexamined = bit - 1;
    all->steps = due->steps ^ bit;
    heap_remove(heap, &due->first->node);
    if (heap->size == 0)
        all->occupied ^= bit;
    else if (heap->nodes[1]->key <= now)
        unexamined |= bit;
    else if (heap->nodes[1]->key < due->next_above)
        all->steps = due->steps;
    timeouts_set_unexamined(all, unexamined & all->occupied);
}

/* After the alarm: any step may be due. The levels between steps are not, unless a step above is. */
ALWAYS_INLINE void timeouts_alarm_rang(struct timeouts *all)
{
    timeouts_set_unexamined(all, all->unexamined | all->steps);
    all->steps = 0;
}

ALWAYS_INLINE bool timeouts_unexamined_from(const struct timeouts *all, uint32_t level)
{
    return all->frontier > level;
}

/* Examines a few levels, none below `floor`. Gives the first time-out that is due, and removes it
 * if it is alone: any other removal is long enough for a step of its own. */
ALWAYS_INLINE struct timeout *timeouts_examine(struct timeouts *all, uint32_t floor, uint64_t now)
{
    for (int left = LEVELS_AT_A_TIME; left > 0 && timeouts_unexamined_from(all, floor); left--) {
        uint32_t level = all->frontier - 1;
        struct timeout *first = CONTAINER_OF(all->heaps[level].nodes[1], struct timeout, node);
        if (first->node.key <= now) {
            if (left < LEVELS_AT_A_TIME)
                break; /* The expiry needs a whole step. */
            if (LIKELY(all->heaps[level].size == 1))
                timeouts_remove(all, first);
            return first;
        }
        timeouts_set_unexamined(all, all->unexamined & ~level_bit(level));
        if (first->node.key < timeouts_earliest(all))
            all->steps |= level_bit(level);
    }
    return NULL;
}

#endif
