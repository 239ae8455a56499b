/* The scheduler's half of a blockpoint; lib/blockpoint/blockpoint.h describes the protocol. */
#include "scheduler.h"

/* A cycle through more owners than this is not noticed. Its threads wait for good, and harm no other. */
#define CHAIN_LIMIT      8
#define NUDGES_AT_A_TIME 8

static const struct handle_table *const locks = &sched_plan.blockpoints[KIND_LOCK];

int sched_blockpoint_create(uint32_t *id)
{
    struct handle_pool *pool = &sched_plan.components[caller_domain()].locks;
    struct blockpoint *blockpoint = handle_peek(locks, pool);
    if (!blockpoint)
        return -ENOMEM;
    if (help_to_drain(blockpoint))
        return call_again();
    handle_take(locks, pool, caller_domain());
    *id = blockpoint->handle.id;
    return (int)((*id & locks->mask) - pool->first);
}

int sched_blockpoint_destroy(uint32_t id)
{
    struct blockpoint *blockpoint = handle_find(locks, id, caller_domain());
    if (!blockpoint)
        return -EBADF;
    handle_give_back(&sched_plan.components[caller_domain()].locks, &blockpoint->handle);
    wake_all(blockpoint, -EIDRM);
    return 0;
}

/* A component can lend only to threads that can run its code. Any other id is as good as dead. */
ALWAYS_INLINE struct thread *find_owner(uint32_t id)
{
    struct thread *owner = handle_at(&sched_plan.threads, id);
    if (owner->handle.id != id || !thread_is_alive(owner))
        return NULL;
    uint32_t domain = caller_domain();
    bool can_be_here = owner->handle.owner == domain ||
                       sched_plan.reaches[owner->acts_for * sched_plan.domain_count + domain];
    return can_be_here ? owner : NULL;
}

/* The owners lead from `thread` to a waiter of `blockpoint`. The last to join is woken to find out. */
static OUT_OF_LINE void break_cycle(struct thread *thread, const struct blockpoint *blockpoint)
{
    struct thread *last = thread;
    while (thread->awaited != blockpoint) {
        thread = thread->awaited->borrower;
        if ((int32_t)(thread->ticket - last->ticket) > 0)
            last = thread;
    }
    wait_end(last, 0, last->awaited->epoch | SCHED_MORE_WAITERS);
}

/* Follows the owners. If they lead to another waiter of this blockpoint, the mutex changed hands
 * under that one and a cycle has closed unseen. */
static OUT_OF_LINE bool leads_to_caller(struct thread *owner, const struct blockpoint *blockpoint)
{
    struct thread *thread = owner;
    for (int left = CHAIN_LIMIT; left > 0 && thread && thread->awaited; left--) {
        if (thread->awaited == blockpoint) {
            break_cycle(owner, blockpoint);
            return false;
        }
        thread = thread->awaited->borrower;
    }
    return thread == scheduler.current;
}

ALWAYS_INLINE int reason_not_to_wait(struct blockpoint *blockpoint, struct thread *owner, uint32_t flags,
                                     uint64_t deadline)
{
    const struct thread *self = scheduler.current;
    if (owner && (owner == self || (UNLIKELY(owner->awaited) && leads_to_caller(owner, blockpoint))))
        return -EDEADLK;
    /* Lending leaves no time to read the clock. If the caller has not either, the alarm ends its wait. */
    if (deadline != TIME_NEVER && (owner ? deadline <= scheduler.now : has_passed(deadline)))
        return -ETIMEDOUT;
    return UNLIKELY(self->evicted_from) && !(flags & SCHED_WAITS_FOR_MUTEX) ? -ECANCELED : 0;
}

FLATTEN int sched_block(uint32_t id, uint32_t epoch, uint32_t owner_id, uint32_t flags, uint64_t deadline,
                        uint32_t *news)
{
    struct thread *self = scheduler.current, *owner = NULL;
    struct blockpoint *blockpoint = blockpoint_find(id, caller_domain());
    if (UNLIKELY(!blockpoint))
        return flags & SCHED_WAITS_AGAIN ? -EIDRM : -EBADF;
    if (!(flags & SCHED_WAITS_AGAIN))
        self->ticket = ++scheduler.tickets;
    if (UNLIKELY(help_to_drain(blockpoint) || epoch != blockpoint->epoch)) {
        *news = blockpoint->epoch | SCHED_MORE_WAITERS;
        return 0;
    }

    int result;
    if (owner_id && UNLIKELY(!(owner = find_owner(owner_id)))) {
        result = -EOWNERDEAD;
        owner = self; /* about to take the mutex over */
    } else {
        result = reason_not_to_wait(blockpoint, owner, flags, deadline);
    }
    if (LIKELY(!result)) {
        self->waits_for_mutex = flags & SCHED_WAITS_FOR_MUTEX;
        if (owner)
            ready_raise_to_running(owner);
        wait_begin(blockpoint, deadline, -ETIMEDOUT);
    }
    /* Even a caller that does not wait has news of the owner for those that do. */
    if (owner || UNLIKELY(blockpoint->borrower))
        lend(blockpoint, owner ? owner : blockpoint->borrower);
    return result;
}

FLATTEN int sched_wake_one(uint32_t id, uint32_t *news)
{
    struct blockpoint *blockpoint = handle_find(locks, id, caller_domain());
    if (UNLIKELY(!blockpoint))
        return -EBADF;
    if (LIKELY(wake_one(blockpoint)))
        return 0;
    *news = blockpoint->epoch;
    return SCHED_NOBODY_WOKEN;
}

int sched_wake_all(uint32_t id, uint32_t *news)
{
    struct blockpoint *blockpoint = handle_find(locks, id, caller_domain());
    if (!blockpoint)
        return -EBADF;
    if (wake_all(blockpoint, 0))
        return 0;
    *news = blockpoint->epoch;
    return SCHED_NOBODY_WOKEN;
}

/* Mutexes are passed over: the end of an owner, or of a woken waiter, wakes the next by itself. */
int sched_blockpoints_nudge(uint32_t index)
{
    const struct handle_pool *pool = &sched_plan.components[caller_domain()].locks;
    for (int left = NUDGES_AT_A_TIME; index < pool->touched; left--) {
        struct blockpoint *blockpoint = handle_at(locks, pool->first + index++);
        if ((!blockpoint->borrower && wake_one(blockpoint)) || left == 1)
            return (int)index;
    }
    return 0;
}
