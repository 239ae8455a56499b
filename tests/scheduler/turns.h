/* The model's order among ready threads of one priority and rank.
 *
 * Choice: when a lent priority arrives or goes, and when a throttled thread is released. The model follows
 * those moves as it sees them, and knows where each has to put the thread. */
#ifndef TURNS_H
#define TURNS_H

#include "model.h"

static struct turn {
    uint32_t ahead; /* a bit for each thread that must run before this one, if they are equals */
    bool is_queued, has_new_rank;
    bool has_moved; /* since it was last dispatched */
    uint32_t level;
    uint64_t rank;
    /* A turn that ends at a raised priority is also over at the thread's own. So on coming down below these,
     * it must, or may, go last. */
    uint32_t must_go_last_below, may_go_last_below;
} turns[THREADS];

static const struct model_thread *current; /* as the scheduler had it before this step */

static uint32_t bit_of(const struct model_thread *thread) { return 1u << index_of(thread); }
static struct turn *turn_of(const struct model_thread *thread) { return &turns[index_of(thread)]; }

#ifdef SCHED_RANKED
static uint64_t rank_in_force(const struct model_thread *thread) { return real_of(thread)->rank.in_force; }
static uint64_t real_release(const struct model_thread *thread) { return real_of(thread)->rank.release; }
#else
static uint64_t rank_in_force(const struct model_thread *thread) { return own_rank(thread); }
static uint64_t real_release(const struct model_thread *thread) { return thread->release; }
#endif

static void go_anywhere(const struct model_thread *thread)
{
    EACH (other, turns)
        other->ahead &= ~bit_of(thread);
    turn_of(thread)->ahead = 0;
    turn_of(thread)->has_moved = true;
}

static void go_last(const struct model_thread *thread)
{
    go_anywhere(thread);
    turn_of(thread)->ahead = ~bit_of(thread);
    turn_of(thread)->has_new_rank = true;
}

static void go_first(const struct model_thread *thread)
{
    EACH (other, turns)
        other->ahead |= bit_of(thread);
    turn_of(thread)->ahead = 0;
}

static bool leads_its_level(const struct model_thread *thread)
{
    const struct turn *turn = turn_of(thread);
    EACH (other, threads) {
        const struct turn *rival = turn_of(other);
        if (rival->is_queued && rival->level == turn->level &&
            (rival->rank < turn->rank || (rival->rank == turn->rank && (turn->ahead & bit_of(other)))))
            return false;
    }
    return turn->is_queued;
}

/* It does not preempt an equal. */
static void go_first_but_for_current(const struct model_thread *thread)
{
    go_anywhere(thread);
    bool stays_behind = current == runner && !turn_of(current)->has_moved && leads_its_level(current);
    go_first(thread);
    turn_of(current)->ahead &= ~bit_of(thread);
    if (stays_behind)
        turn_of(thread)->ahead = bit_of(current);
}

static void go_last_below(const struct model_thread *thread, uint32_t level)
{
    turn_of(thread)->must_go_last_below = turn_of(thread)->may_go_last_below = level;
}

/* Choice: a released thread joins those that the same refill has released, or goes last. */
static void note_release(const struct model_thread *thread)
{
    turn_of(thread)->must_go_last_below = 0;
    turn_of(thread)->may_go_last_below = LEVELS;
}

static void begin_turn(struct model_thread *thread)
{
    thread->slice_left = thread->slice;
    turn_of(thread)->must_go_last_below = 0;
}

static void follow_move(const struct model_thread *thread)
{
    struct turn *turn = turn_of(thread);
    uint32_t level = real_of(thread)->priority;
    uint64_t rank = rank_in_force(thread);
    if (level != turn->level || (rank != turn->rank && !turn->has_new_rank)) {
        if (real_of(thread)->donor != real_of(thread) || level >= turn->may_go_last_below) {
            go_first_but_for_current(thread);
        } else {
            (level < turn->must_go_last_below ? go_last : go_anywhere)(thread);
            go_last_below(thread, 0);
        }
    }
    turn->level = level;
    turn->rank = rank;
    turn->has_new_rank = false;
}

static void follow_turns(void)
{
    uint32_t arrivals = 0;
    EACH (thread, threads)
        turn_of(thread)->is_queued &= thread->state == THREAD_READY;
    EACH (thread, threads) {
        if (turn_of(thread)->is_queued)
            follow_move(thread);
        else if (thread->state == THREAD_READY && !thread->is_arriving)
            arrivals |= bit_of(thread);
    }
    for (; arrivals; arrivals &= arrivals - 1) {
        const struct model_thread *thread = &threads[__builtin_ctz(arrivals)];
        go_last(thread);
        turn_of(thread)->is_queued = true;
        turn_of(thread)->level = real_of(thread)->priority;
        follow_move(thread);
    }
    current = model_of(real->current);
}

#endif
