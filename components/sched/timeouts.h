/* Time-outs, kept so that those of less urgent threads never delay a more urgent one.
 *
 * Each level has a tree of its own, and the levels' first time-outs play a tournament. So every question
 * and every change takes six rounds at most, however many levels are in use. */
#ifndef SCHED_TIMEOUTS_H
#define SCHED_TIMEOUTS_H

#include "objects.h"

struct timeouts {
    /* Entry LEVELS + l is level l's first, or null. Entry i is the earlier of 2i and 2i + 1. */
    struct timeout *earliest[2 * LEVELS];
    struct tree_node *roots[LEVELS];
};

ALWAYS_INLINE struct timeout *timeout_of(const struct tree_node *node)
{
    return CONTAINER_OF(node, struct timeout, node);
}

/* In its level, of which it is the first. Null if there is none. */
ALWAYS_INLINE struct timeout *timeout_after(const struct timeout *first)
{
    return (struct timeout *)tree_after_first(&first->node);
}

ALWAYS_INLINE bool timeout_goes_before(const struct tree_node *added, const struct tree_node *other)
{
    const struct timeout *a = timeout_of(added), *b = timeout_of(other);
    return a->time != b->time ? a->time < b->time : (int32_t)(a->ticket - b->ticket) < 0;
}

ALWAYS_INLINE struct timeout *earlier_of(struct timeout *a, struct timeout *b)
{
    return !b || (a && a->time <= b->time) ? a : b;
}

ALWAYS_INLINE struct tree timeouts_tree(const struct timeouts *all, uint32_t level)
{
    return (struct tree){all->roots[level], (struct tree_node *)all->earliest[LEVELS + level]};
}

ALWAYS_INLINE bool timeout_is_alone(const struct timeouts *all, const struct timeout *timeout)
{
    const struct tree_node *node = &timeout->node;
    return all->roots[timeout->level] == node && !node->child[TREE_EARLIER] && !node->child[TREE_LATER];
}

FAST_INLINE void timeouts_put_tree(struct timeouts *all, uint32_t level, struct tree tree)
{
    all->roots[level] = tree.root;
    struct timeout *winner = (struct timeout *)tree.first;
    uint32_t entry = LEVELS + level;
    UNROLLED
    for (int round = 0; round < LEVEL_BITS; round++, entry /= 2) {
        all->earliest[entry] = winner;
        winner = earlier_of(winner, all->earliest[entry ^ 1]);
    }
    all->earliest[1] = winner;
}

/* `place` is in that level's tree. */
static inline void timeouts_add(struct timeouts *all, struct timeout *timeout, uint32_t level,
                                struct tree_place place)
{
    struct tree tree = timeouts_tree(all, level);
    tree_put(&tree, place, &timeout->node);
    timeout->level = (uint8_t)level;
    timeout->is_filed = true;
    timeouts_put_tree(all, level, tree);
}

FAST_INLINE void timeouts_remove(struct timeouts *all, struct timeout *timeout)
{
    struct tree rest = {0};
    if (!timeout_is_alone(all, timeout)) {
        struct tree tree = timeouts_tree(all, timeout->level);
        tree_detach(&tree, &timeout->node);
        rest = tree;
    }
    timeouts_put_tree(all, timeout->level, rest);
    timeout->level = 0;
    timeout->is_filed = timeout->is_spent = false;
}

ALWAYS_INLINE struct timeout *timeouts_earliest(const struct timeouts *all) { return all->earliest[1]; }

/* Among those at this level or above. */
FAST_INLINE struct timeout *timeouts_earliest_from(const struct timeouts *all, uint32_t level)
{
    struct timeout *winner = timeouts_earliest(all);
    if (!winner || winner->level >= level)
        return winner;
    uint32_t entry = LEVELS + level;
    winner = all->earliest[entry];
    UNROLLED
    for (int round = 0; round < LEVEL_BITS; round++, entry /= 2) {
        if (entry % 2 == 0)
            winner = earlier_of(winner, all->earliest[entry + 1]);
    }
    return winner;
}

struct due {
    struct timeout *first; /* of the highest level that has one due */
    struct timeout *above; /* the earliest of the levels above that, or null */
};

/* Some time-out is due. */
FAST_INLINE struct due timeouts_most_urgent_due(const struct timeouts *all, ticks_t now)
{
    struct timeout *above = NULL;
    uint32_t entry = 1;
    UNROLLED
    for (int round = 0; round < LEVEL_BITS; round++) {
        entry *= 2;
        struct timeout *upper = all->earliest[entry + 1];
        if (upper && upper->time <= now)
            entry++;
        else
            above = earlier_of(above, upper);
    }
    return (struct due){all->earliest[entry], above};
}

#endif
