/* The waiters of a blockpoint: their order, and which of them lends. */
#ifndef SCHED_WAITERS_H
#define SCHED_WAITERS_H

#include "appointments.h"
#include "loans.h"

ALWAYS_INLINE struct thread *waiter_of(const struct tree_node *node)
{
    return CONTAINER_OF(node, struct thread, node);
}

ALWAYS_INLINE bool has_waiters(const struct blockpoint *blockpoint)
{
    return !tree_is_empty(&blockpoint->waiters);
}

ALWAYS_INLINE struct thread *first_waiter(const struct blockpoint *blockpoint)
{
    return waiter_of(blockpoint->waiters.first);
}

ALWAYS_INLINE bool waiter_goes_before(const struct tree_node *added, const struct tree_node *other)
{
    const struct thread *a = waiter_of(added), *b = waiter_of(other);
    return a->priority != b->priority ? a->priority > b->priority : a->ticket < b->ticket;
}

/* Whom the thread ought to lend to; null for nobody. */
static inline struct thread *rightful_borrower(const struct thread *thread)
{
    const struct blockpoint *awaited = thread->awaited;
    return awaited && awaited->lender == thread && awaited->owner ? living_thread(awaited->owner) : NULL;
}

/* `owner` is a thread's id, or 0. cycles.h has made sure that it leads to none of the waiters. */
static inline void waiters_name_owner(struct blockpoint *blockpoint, uint32_t owner)
{
    if (has_waiters(blockpoint) && blockpoint->owner != owner) {
        blockpoint->owner = owner;
        chore_post(blockpoint->lender);
    }
}

/* Another waiter may have become the first, or the lender. */
static inline void waiters_have_changed(struct blockpoint *blockpoint)
{
    if (blockpoint->drain.is_on)
        chore_post_own(first_waiter(blockpoint));
    if (blockpoint->owner || blockpoint->lender->borrower)
        chore_post(blockpoint->lender);
}

FAST_INLINE void begin_move(struct thread *thread, enum move move)
{
    scheduler.mover = thread;
    scheduler.move = move;
    end_step();
}

/* For a move: there are others. */
static inline void waiters_put_in(struct blockpoint *blockpoint, struct thread *thread)
{
    struct thread *lender = blockpoint->lender;
    tree_put(&blockpoint->waiters, find_place(&blockpoint->waiters, &thread->node, waiter_goes_before),
             &thread->node);
    if (thread->priority >= lender->priority)
        blockpoint->lender = thread;
    waiters_have_changed(blockpoint);
    if (lender != blockpoint->lender && lender->borrower)
        chore_post(lender);
}

/* The same. */
static inline void waiters_take_out(struct blockpoint *blockpoint, struct thread *thread)
{
    struct tree_node *previous = NULL;
    if (blockpoint->lender == thread) {
        previous = tree_previous(&thread->node);
        preemption_point();
    }
    tree_detach(&blockpoint->waiters, &thread->node);
    if (blockpoint->lender == thread)
        blockpoint->lender = previous ? waiter_of(previous) : first_waiter(blockpoint);
}

/* `owner` may be null. */
ALWAYS_INLINE void waiters_join(struct blockpoint *blockpoint, struct thread *thread, struct thread *owner)
{
    if (owner)
        blockpoint->owner = owner->handle.id;
    if (UNLIKELY(has_waiters(blockpoint))) {
        begin_move(thread, MOVE_IN);
        return;
    }
    tree_add_only(&blockpoint->waiters, &thread->node);
    blockpoint->lender = thread;
    /* The chore that files its deadline makes the loan too. Slow code has no time to post that again. */
    if (owner && !(HAS_SLOW_CODE && thread->has_chore && thread->chore_level >= thread->priority))
        loan_begin(thread, owner);
}

FAST_INLINE void waiters_lose_last(struct blockpoint *blockpoint, struct thread *thread)
{
    tree_remove_only(&blockpoint->waiters);
    blockpoint->lender = NULL;
    blockpoint->owner = 0;
    blockpoint->drain = (struct drain){0};
    if (thread->borrower)
        loan_end(thread);
}

/* It keeps its ticket. */
static inline void move_waiting_thread(struct thread *thread, struct standing standing)
{
    struct blockpoint *awaited = thread->awaited;
    cancel_appointment(thread);
    if (awaited && standing.priority != thread->priority && !tree_has_one(&awaited->waiters))
        begin_move(thread, MOVE_OUT_AND_IN);
    take_standing(thread, standing);
    if (thread->borrower)
        chore_post(thread->borrower);
}

#endif
