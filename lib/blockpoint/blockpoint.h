/* The client's half of a blockpoint.
 *
 * The scheduler advances an epoch at every wake-up, and blocks a thread only if the epoch is still
 * the one of its checkpoint. So a waiter that is preempted between its failed attempt and blocking
 * cannot miss the wake-up in between. The client's copy of the epoch may lag, which costs one more
 * round of the loop and nothing else. Epochs are compared for equality, so a wrap is no special case.
 *
 * A waker skips the system call while `settled` equals `marks`. A waiter marks before its last
 * attempt. When a wake-up leaves the queue empty, every mark made before it is dealt with: its maker
 * is awake, or will be turned back by the epoch. A waiter that gives up, or is killed, leaves a mark
 * that the next wake-up settles. */
#ifndef BLOCKPOINT_H
#define BLOCKPOINT_H

#include <arch_call.h>
#include <patina/blockpoint.h>
#include <stubs/sched.h>

/* Not in the user's object, which a woken thread may free before its waker has returned. */
struct patina_blockpoint_state {
    _Alignas(8) uint32_t marks;
    uint32_t settled, epoch;
};

extern struct patina_blockpoint_state patina_runtime_blockpoints[];

ALWAYS_INLINE void blockpoint_settle(struct patina_blockpoint_state *state, uint32_t mark, uint32_t news)
{
    WRITE_ONCE(state->epoch, news & ~SCHED_MORE_WAITERS);
    if (!(news & SCHED_MORE_WAITERS))
        WRITE_ONCE(state->settled, mark);
}

ALWAYS_INLINE void blockpoint_checkpoint(patina_blockpoint_t blockpoint, patina_checkpoint_t *checkpoint)
{
    struct patina_blockpoint_state *state = blockpoint.private_.state;
    checkpoint->private_.epoch = READ_ONCE(state->epoch);
    thread_fence();
    checkpoint->private_.mark = __atomic_add_fetch(&state->marks, 1, __ATOMIC_RELAXED);
    thread_fence();
}

/* `owner`, if not 0, is the thread that the caller waits for, and lends its priority to. */
ALWAYS_INLINE int blockpoint_block(patina_blockpoint_t blockpoint, patina_checkpoint_t *checkpoint,
                                   uint32_t owner, patina_time_t deadline)
{
    uint32_t news;
    int result = sched_block(blockpoint.private_.id, checkpoint->private_.epoch, owner,
                             checkpoint->private_.flags, deadline, &news);
    if (result < 0)
        return result;
    checkpoint->private_.flags |= SCHED_WAITS_AGAIN;
    blockpoint_settle(blockpoint.private_.state, checkpoint->private_.mark, news);
    return 0;
}

int blockpoint_wake_marked(uint32_t id, struct patina_blockpoint_state *state);

ALWAYS_INLINE bool blockpoint_is_marked(const struct patina_blockpoint_state *state)
{
    thread_fence();
    return state->marks != state->settled;
}

/* Takes the blockpoint by value: read it before the change that lets a waiter go on. */
ALWAYS_INLINE int blockpoint_wake_one(patina_blockpoint_t blockpoint)
{
    if (LIKELY(!blockpoint_is_marked(blockpoint.private_.state)))
        return 0;
    return blockpoint_wake_marked(blockpoint.private_.id, blockpoint.private_.state);
}

#endif
