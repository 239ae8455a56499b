/* Keeps cycles out of the loans. Waiters and their owners form a forest, so every chain of chores ends.
 *
 * Before a thread waits for an owner, it follows the owners to their root. A long way may be
 * interrupted, and the forest may change in between. That can mislead the search only if something new comes
 * to lead to the searcher, which is itself a root, or to the blockpoint's other waiters. So the searcher
 * stands in as their owner meanwhile, and whoever attaches anything to a root makes that root's search start
 * over.
 *
 * A search that passed a thread while that still waited takes another for the root, and so cannot warn that
 * thread's own search. This hides no cycle, but can make one up from links that never existed together. So a
 * search that has found a cycle looks again if another has ended meanwhile. Each thread can mislead it once.
 */
#ifndef SCHED_CYCLES_H
#define SCHED_CYCLES_H

#include "wait.h"

enum verdict { NO_CYCLE, CYCLE, SEARCH_AGAIN /* The call will be repeated. */ };

/* Null for a root. */
static inline struct thread *awaited_owner(const struct thread *thread)
{
    const struct blockpoint *awaited = thread->awaited;
    return awaited && awaited->owner ? living_thread(awaited->owner) : NULL;
}

/* Takes a step for each owner, and leaves the root for the repeated call to find. */
static OUT_OF_LINE void search_in_steps(struct blockpoint *blockpoint, struct thread *owner,
                                        struct thread *thread)
{
    struct thread *self = scheduler.current, *latest = thread;
    call_again();
    self->search.from = owner;
    waiters_name_owner(blockpoint, self->handle.id);
    end_step();
    while (thread) {
        self->search.reached = thread;
        preemption_point();
        if (!thread->awaited)
            return;
        if (thread->ticket > latest->ticket)
            latest = thread;
        if (thread->awaited == blockpoint) {
            /* The mutex changed hands under this waiter, and a cycle closed unseen. The last to join it is
             * woken, to find out when it blocks again. */
            self->search.from = NULL;
            wait_end_rarely(latest, 0, latest->awaited->epoch | SCHED_MORE_WAITERS);
            waiters_name_owner(blockpoint, owner->handle.id);
            return;
        }
        thread = awaited_owner(thread);
    }
}

static OUT_OF_LINE enum verdict follow_owners(struct blockpoint *blockpoint, struct thread *owner)
{
    struct thread *self = scheduler.current;
    bool goes_on =
        self->search.from == owner && (!has_waiters(blockpoint) || blockpoint->owner == self->handle.id);
    struct thread *thread = goes_on ? self->search.reached : owner;
    bool doubts = goes_on && thread == self && self->search.ended_before != scheduler.searches_ended &&
                  self->search.doubts < sched_plan.thread_count;
    if (doubts || !goes_on) {
        self->search.doubts = doubts ? self->search.doubts + 1 : 0;
        self->search.ended_before = scheduler.searches_ended;
        thread = owner;
    }
    if (doubts || thread->awaited == blockpoint || awaited_owner(thread)) {
        search_in_steps(blockpoint, owner, thread);
        return SEARCH_AGAIN;
    }
    scheduler.searches_ended++;
    self->search.from = thread->search.from = NULL;
    return thread == self ? CYCLE : NO_CYCLE;
}

/* For a call that ends without a wait or a verdict. What its search found would be stale in the next. */
FAST_INLINE int abandon_search(int result)
{
    scheduler.current->search.from = NULL;
    return result;
}

/* May the running thread, and the blockpoint's waiters, lend to this owner? */
ALWAYS_INLINE enum verdict search_for_cycle(struct blockpoint *blockpoint, struct thread *owner)
{
    if (UNLIKELY(owner->awaited || owner == scheduler.current))
        return follow_owners(blockpoint, owner);
    owner->search.from = NULL;
    return NO_CYCLE;
}

/* The running thread waits until the other has left a domain or a preemption lock, and lends to it if it can.
 * It may be woken sooner. */
static inline int await_departure(struct thread *thread)
{
    struct blockpoint *departed = &thread->departed;
    if (help_to_drain(departed))
        return call_again();
    enum verdict verdict = search_for_cycle(departed, thread);
    if (verdict == SEARCH_AGAIN)
        return 0;
    if (verdict == CYCLE)
        waiters_name_owner(departed, 0);
    take_ticket();
    return wait_begin((struct wait){departed, verdict == CYCLE ? NULL : thread, SCHED_WAITS_THROUGH_INTERRUPT,
                                    .deadline = NEVER});
}

#endif
