/* The ready queue, which is all that a policy decides. The core knows it by these functions alone.
 *
 * Whatever the policy, the first link of a level in `scheduler.ready` is the thread to run there, once
 * ready_settle() has nothing left to do. Nothing runs at level 0. */
#ifndef SCHED_READY_H
#define SCHED_READY_H

#include "scheduler.h"

ALWAYS_INLINE struct thread *ready_first(uint32_t level)
{
    return CONTAINER_OF(scheduler.ready.first[level], struct thread, link);
}

/* Whatever the policy, a guard and those that it lends to go before all others of their level. */
#ifdef WITH_HANGS
ALWAYS_INLINE enum guard guard_of(const struct thread *thread) { return thread->guard; }
#define GUARD_RANKS GUARD_AT_TOP
#else
ALWAYS_INLINE enum guard guard_of(const struct thread *) { return GUARD_NONE; }
#define GUARD_RANKS 0
#endif

ALWAYS_INLINE void ready_add_back(struct thread *thread);
/* Ahead of its equals, but it does not preempt one. */
ALWAYS_INLINE void ready_add_front(struct thread *thread);
ALWAYS_INLINE void ready_remove(struct thread *thread);
/* Its turn is over. */
FAST_INLINE void ready_move_back(struct thread *thread);
/* Can its removal share a step with other work? */
ALWAYS_INLINE bool ready_is_quick_to_remove(const struct thread *thread);
/* Can a move to another level share a step with the caller's own removal? */
ALWAYS_INLINE bool ready_is_quick_to_move(void);
ALWAYS_INLINE bool ready_is_settled(void);
/* Does a step of what the functions above have left for later. */
ALWAYS_INLINE void ready_settle(void);

/* What a policy may order threads by. Times are in nanoseconds. */
ALWAYS_INLINE void rank_set_deadline(struct thread *thread, uint64_t relative_deadline);
ALWAYS_INLINE void rank_note_wait(struct thread *thread, uint64_t deadline);
ALWAYS_INLINE void rank_release_at_deadline(struct thread *thread);
ALWAYS_INLINE void rank_release_now(struct thread *thread);
ALWAYS_INLINE void rank_again(struct thread *thread);
/* By their own ranks. */
ALWAYS_INLINE bool rank_is_better(const struct thread *a, const struct thread *b);
/* A thread runs with its donor's rank. */
ALWAYS_INLINE bool rank_is_that_of(const struct thread *thread, const struct thread *donor);
ALWAYS_INLINE void rank_take_from_donor(struct thread *thread);

/* For an appointment: a release ranks at its time plus `lead`. Both are null unless that is the policy. */
struct rank_terms {
    const uint64_t *lead, *running;
};
ALWAYS_INLINE struct rank_terms rank_terms_of(const struct thread *thread);
ALWAYS_INLINE void rank_note_running(const struct thread *thread);

#ifdef SCHED_RANKED
#include "ready_ranked.h"
#else
#include "ready_fifo.h"
#endif

#endif
