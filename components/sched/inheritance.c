/* Priority inheritance. A thread's priority is never saved or restored: it is worked out afresh, from
 * its own and from the blockpoints that are lent to it, whenever one of those changes.
 *
 * For a ready thread that is the end of it. A waiting thread moves among its fellow waiters, which may
 * change what they lend, and so on down a chain. Each link of it is one step from the stale queue. */
#include "scheduler.h"

struct standing {
    uint32_t priority;
    struct thread *donor;
    bool needs_care;
};

ALWAYS_INLINE uint32_t own_priority(const struct thread *thread)
{
    return thread->throttled ? 0 : thread->base_priority;
}

/* Among lenders of one priority the latest pays. Under a policy that ranks it is also the best ranked,
 * unless the borrower has slept: it could not have run to block otherwise. */
ALWAYS_INLINE struct standing standing_of(struct thread *thread)
{
    struct standing standing = {own_priority(thread), thread, false};
    uint32_t lent = thread->lenders.top;
    if (lent > 0 && lent >= standing.priority) {
        struct link *loan = queue_first(&thread->lenders)->previous;
        struct link *lender =
            (*queue_level(&CONTAINER_OF(loan, struct blockpoint, loan)->waiters, lent))->previous;
        if (lent > standing.priority || ready_ranks_before(thread_of(lender)->donor, thread))
            standing = (struct standing){lent, thread_of(lender)->donor, false};
    }
    standing.needs_care = standing.donor->is_metered || thread->state == THREAD_ENDED;
    return standing;
}

ALWAYS_INLINE void take_standing(struct thread *thread, struct standing standing)
{
    thread->priority = standing.priority;
    thread->donor = standing.donor;
    thread->needs_care = standing.needs_care;
}

ALWAYS_INLINE void move_ready(struct thread *thread, struct standing standing, bool goes_back)
{
    if (standing.priority == thread->priority) {
        take_standing(thread, standing);
        if (ready_rank_is_current(thread))
            return;
    }
    ready_remove(thread);
    take_standing(thread, standing);
    if (goes_back)
        ready_add_back(thread);
    else
        ready_add_front(thread);
}

static void move_waiting(struct thread *thread, struct standing standing)
{
    struct blockpoint *awaited = thread->awaited;
    if (awaited)
        queue_remove(&awaited->waiters, &thread->link, thread->priority);
    take_standing(thread, standing);
    if (awaited) {
        waiters_add(awaited, thread);
        if (awaited->borrower)
            lend(awaited, awaited->borrower);
    }
}

void unmark_stale(struct thread *thread)
{
    if (thread->stale_level)
        queue_remove(&scheduler.stale, &thread->stale_link, thread->stale_level - 1);
    thread->stale_level = 0;
}

/* It is as urgent as the thread's old priority, its new one, and the thread that caused the change. */
OUT_OF_LINE void mark_stale(struct thread *thread)
{
    uint32_t level = own_priority(thread);
    level = thread->priority > level ? thread->priority : level;
    level = thread->lenders.top > level ? thread->lenders.top : level;
    level = scheduler.ready.top > level ? scheduler.ready.top : level;
    if (thread->stale_level > level)
        return;
    if (UNLIKELY(thread->stale_level))
        unmark_stale(thread);
    thread->stale_level = level + 1;
    queue_append(&scheduler.stale, &thread->stale_link, level);
    attend(level);
}

void inherit(struct thread *thread)
{
    if (READY_IS_CONSTANT_TIME && LIKELY(thread->state != THREAD_WAITING))
        move_ready(thread, standing_of(thread), false);
    else
        mark_stale(thread);
}

/* Brings the loan up to date with the waiters. It lapses if there are none, or with no borrower. */
void lend(struct blockpoint *blockpoint, struct thread *borrower)
{
    struct thread *previous = blockpoint->borrower;
    if (previous)
        queue_remove(&previous->lenders, &blockpoint->loan, blockpoint->loan_level);
    if (!queue_first(&blockpoint->waiters))
        borrower = NULL;
    blockpoint->borrower = borrower;
    if (borrower) {
        blockpoint->loan_level = blockpoint->waiters.top;
        queue_append(&borrower->lenders, &blockpoint->loan, blockpoint->loan_level);
        inherit(borrower);
    }
    if (previous && previous != borrower)
        inherit(previous);
}

/* Does one of three things, each of which may take a heap operation, and leaves the rest for later. */
OUT_OF_LINE void refresh_stale(struct thread *thread)
{
    struct standing standing = standing_of(thread);
    const struct timeout *timeout = &thread->alarm.timeout;
    bool filed = timeout_is_filed(timeout), wants_alarm = thread->deadline != TIME_NEVER;

    if (filed && (timeout->node.key != thread->deadline || timeout->level != standing.priority)) {
        alarm_unfile(&thread->alarm);
        return;
    }
    bool moves = standing.priority != thread->priority || standing.donor != thread->donor ||
                 standing.needs_care != thread->needs_care || !ready_rank_is_current(thread);
    if (!moves || filed || !wants_alarm)
        unmark_stale(thread);

    if (moves && thread->state == THREAD_WAITING)
        move_waiting(thread, standing);
    else if (moves)
        move_ready(thread, standing, thread->goes_back);
    else if (wants_alarm && !filed)
        alarm_file(&thread->alarm, thread->deadline, thread->ticket, thread->priority);
    thread->goes_back = false;
}
