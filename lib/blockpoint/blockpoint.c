#include <blockpoint/blockpoint.h>
#include <call/kernel_calls.h>
#include <component/sealed_plan.h>
#include <errno.h>

int patina_blockpoint_create(patina_blockpoint_t *blockpoint)
{
    uint32_t id;
    int index = sched_blockpoint_create(&id);
    if (index < 0)
        return index;
    require(!SEALED || (uint32_t)index < patina_runtime_sealed_plan.lock_count);
    *blockpoint = (patina_blockpoint_t){{&patina_runtime_blockpoints[index], id}};
    return 0;
}

int patina_blockpoint_destroy(patina_blockpoint_t *blockpoint)
{
    /* Cleared first: a waiter that the call wakes may free the memory. */
    uint32_t id = blockpoint->private_.id;
    blockpoint->private_.id = 0;
    return sched_blockpoint_destroy(id);
}

ALWAYS_INLINE int take_turns(patina_blockpoint_t *blockpoint, patina_checkpoint_t *checkpoint, uint32_t owner,
                             patina_time_t deadline)
{
    if (!blockpoint->private_.id)
        return checkpoint->private_.flags & SCHED_WAITS_AGAIN ? -EIDRM : -EBADF;
    checkpoint->private_.taken = !checkpoint->private_.taken;
    if (!checkpoint->private_.taken)
        return blockpoint_block(*blockpoint, checkpoint, owner, deadline);
    blockpoint_checkpoint(*blockpoint, checkpoint);
    return 0;
}

int patina_blockpoint_wait_until(patina_blockpoint_t *blockpoint, patina_checkpoint_t *checkpoint,
                                 patina_time_t deadline)
{
    return take_turns(blockpoint, checkpoint, 0, deadline);
}

int patina_blockpoint_lend_until(patina_blockpoint_t *blockpoint, patina_checkpoint_t *checkpoint,
                                 patina_thread_t owner, patina_time_t deadline)
{
    checkpoint->private_.flags |= SCHED_WAITS_FOR_MUTEX;
    return take_turns(blockpoint, checkpoint, owner.id, deadline);
}

/* It cannot fail the caller: if the blockpoint is gone, so are its waiters. */
OUT_OF_LINE int blockpoint_wake_marked(uint32_t id, struct patina_blockpoint_state *state)
{
    uint32_t mark = READ_ONCE(state->marks), news;
    if (sched_wake_one(id, &news) == SCHED_NOBODY_WOKEN)
        blockpoint_settle(state, mark, news);
    return 0;
}

int patina_blockpoint_wake_one(patina_blockpoint_t *blockpoint)
{
    struct patina_blockpoint_state *state = blockpoint->private_.state;
    uint32_t id = blockpoint->private_.id;
    if (UNLIKELY(!id))
        return -EBADF;
    if (!blockpoint_is_marked(state))
        return 0;
    uint32_t mark = READ_ONCE(state->marks), news;
    uint32_t locks = ((const struct thread_header *)thread_pointer())->preemption_locks;
    if (sched_wake_one_unlocked(id, locks, &news) == SCHED_NOBODY_WOKEN)
        blockpoint_settle(state, mark, news);
    return 0;
}

int patina_blockpoint_wake_all(patina_blockpoint_t *blockpoint)
{
    struct patina_blockpoint_state *state = blockpoint->private_.state;
    if (!blockpoint->private_.id)
        return -EBADF;
    if (!blockpoint_is_marked(state))
        return 0;
    uint32_t mark = READ_ONCE(state->marks), news;
    if (sched_wake_all(blockpoint->private_.id, &news) == SCHED_NOBODY_WOKEN)
        blockpoint_settle(state, mark, news);
    return 0;
}
