/* Keeps cycles out of the loans. Waiters and their owners form a forest, so every chain of chores ends.
 *
 * Before a thread waits for an owner, it follows the owners to their root. A long way takes several calls,
 * and the forest may change in between. That can mislead the search only if something new comes to lead to
 * the searcher, which is itself a root, or to the blockpoint's other waiters. So the searcher stands in as
 * their owner meanwhile, and whoever attaches anything to a root makes that root's search start over. */
#ifndef SCHED_CYCLES_H
#define SCHED_CYCLES_H

#include "wait.h"

#define OWNERS_AT_A_TIME 8

enum verdict { NO_CYCLE, CYCLE, SEARCH_AGAIN };

static OUT_OF_LINE enum verdict follow_owners(struct blockpoint *blockpoint, struct thread *owner)
{
    struct thread *self = scheduler.current;
    bool goes_on =
        self->search.from == owner && (!has_waiters(blockpoint) || blockpoint->owner == self->handle.id);
    struct thread *thread = goes_on ? self->search.reached : owner, *latest = thread;
    self->search.from = NULL;

    for (int left = OWNERS_AT_A_TIME; left > 0; left--) {
        const struct blockpoint *awaited = thread->awaited;
        if (thread == self)
            return CYCLE;
        if (thread->ticket > latest->ticket)
            latest = thread;
        if (awaited == blockpoint) {
            /* The mutex changed hands under this waiter, and a cycle closed unseen. The last to join it is
             * woken, to find out when it blocks again. */
            wait_end_rarely(latest, 0, latest->awaited->epoch | SCHED_MORE_WAITERS);
            return SEARCH_AGAIN;
        }
        struct thread *next = awaited && awaited->owner ? living_thread(awaited->owner) : NULL;
        if (!next) {
            thread->search.from = NULL;
            return NO_CYCLE;
        }
        thread = next;
    }
    self->search.from = owner;
    self->search.reached = thread;
    waiters_name_owner(blockpoint, self->handle.id);
    return SEARCH_AGAIN;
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
    enum verdict verdict = help_to_drain(departed) ? SEARCH_AGAIN : search_for_cycle(departed, thread);
    if (verdict == SEARCH_AGAIN)
        return call_again();
    if (verdict == CYCLE)
        waiters_name_owner(departed, 0);
    take_ticket();
    return wait_begin((struct wait){departed, verdict == CYCLE ? NULL : thread, SCHED_WAITS_THROUGH_INTERRUPT,
                                    .deadline = NEVER});
}

#endif
