/* The invariants of the scheduler's own structures, which hold between any two steps. */
#ifndef STRUCTURES_H
#define STRUCTURES_H

#include "../host/tree_invariants.h"
#include "model.h"

static const struct tree_node *nodes[THREADS + APPLICATIONS];

static size_t list_nodes(const struct tree *tree) { return checked_nodes_of(tree, nodes, COUNT_OF(nodes)); }

/* Gives the number of waiters. */
static size_t check_waiters(const struct blockpoint *blockpoint)
{
    size_t count = list_nodes(&blockpoint->waiters);
    const struct thread *previous = NULL, *lender = blockpoint->lender;
    for (size_t i = 0; i < count; i++) {
        const struct thread *waiter = CONTAINER_OF(nodes[i], struct thread, node);
        CHECK(waiter->awaited == blockpoint && waiter->priority <= lender->priority);
        CHECK(!previous || previous->priority > waiter->priority ||
              (previous->priority == waiter->priority && previous->ticket <= waiter->ticket));
        previous = waiter;
    }
    CHECK(lender->awaited == blockpoint);
    return count;
}

/* Gives the number of loans to it. */
static size_t check_loans(const struct thread *thread)
{
    size_t count = list_nodes(&thread->loans);
    for (size_t i = 0; i < count; i++) {
        CHECK(lender_of(nodes[i])->borrower == thread);
        CHECK(i == 0 || lender_of(nodes[i - 1])->loan_priority >= lender_of(nodes[i])->loan_priority);
    }
    CHECK(count == 0 || thread->state != THREAD_FREE);
    return count;
}

/* A loan that is out of date has a chore. The others form a forest. */
static void check_chain(const struct thread *thread)
{
    for (uint32_t links = 0; thread->borrower && !thread->has_chore; thread = thread->borrower)
        CHECK(links++ < THREADS && thread->awaited);
}

/* Gives the number of time-outs. */
static size_t check_timeouts(uint32_t level)
{
    struct tree tree = timeouts_tree(real_timeouts, level);
    size_t count = list_nodes(&tree);
    for (size_t i = 0; i < count; i++) {
        const struct timeout *timeout = timeout_of(nodes[i]);
        CHECK(timeout->is_filed && timeout->level == level);
        CHECK(i == 0 || timeout_of(nodes[i - 1])->time <= timeout->time);
        CHECK(timeouts_earliest(real_timeouts)->time <= timeout->time);
        CHECK(timeout->is_spent
                  ? timeout->time <= real_timing->now
                  : level < real_timing->alarm.floor || timeout->time >= real_timing->alarm.time);
    }
    return count;
}

static void check_structures(void)
{
    /* Each is counted once from the side of its members, and once from that of the trees. */
    size_t waiters = 0, loans = 0, timeouts = 0, throttled = 0;
    uint64_t levels = 0;
    for (const struct thread *thread = real_threads; thread < real_threads + THREADS; thread++) {
        const struct blockpoint *awaited = thread->awaited;
        if (awaited && !(real->mover && real->mover->awaited == awaited))
            waiters += 1 - (awaited->waiters.first == &thread->node ? check_waiters(awaited) : 0);
        loans += (thread->borrower != NULL) - (thread->loans.root ? check_loans(thread) : 0);
        check_chain(thread);
        throttled += thread->stops & STOP_THROTTLED ? 1 : 0;
        timeouts += thread->timeout.is_filed;
        levels |= (uint64_t)thread->timeout.is_filed << thread->timeout.level;
    }
    EACH (budget, real_budgets) {
        throttled -= list_nodes(&budget->throttled);
        timeouts += budget->refill.is_filed;
        levels |= (uint64_t)budget->refill.is_filed << budget->refill.level;
    }
    for (; levels; levels &= levels - 1)
        timeouts -= check_timeouts((uint32_t)__builtin_ctzll(levels));
    CHECK(waiters == 0 && loans == 0 && timeouts == 0 && throttled == 0);
}

#endif
