/* A mutex's fast paths. Managers use them as they are, since their locking cannot fail: their threads never
 * die inside them and never misuse one. A thread holds at most one lock of each manager. It may hold one
 * while it calls another manager, and takes that one's; calls form no cycle, so neither do these waits. */
#ifndef BLOCKPOINT_LOCK_H
#define BLOCKPOINT_LOCK_H

#include <blockpoint/blockpoint.h>
#include <patina/sync.h>
#include <call/kernel_calls.h>

/* Otherwise `owner` is a thread's whole id, or 0 if this is no mutex. */
#define MUTEX_FREE 1u
/* Beside the public flags. */
#define MUTEX_IGNORES_INTERRUPT SCHED_WAITS_THROUGH_INTERRUPT

static inline void lock_init(patina_mutex_t *mutex) { require(patina_mutex_create(mutex, 0) == 0); }

/* May fail although the mutex is free. */
ALWAYS_INLINE bool lock_try_once(patina_mutex_t *mutex)
{
    uint32_t self = own_thread_id();
    return load_reserved(&mutex->private_.owner) == MUTEX_FREE &&
           store_if_reserved(&mutex->private_.owner, self);
}

/* Gives the owner that stood in the way, or MUTEX_FREE if the caller has got the mutex. */
ALWAYS_INLINE uint32_t lock_attempt(struct patina_lock_state *mutex, uint32_t self)
{
    uint32_t owner;
    do
        owner = load_reserved(&mutex->owner);
    while (owner == MUTEX_FREE && !store_if_reserved(&mutex->owner, self));
    return owner;
}

/* For managers: it needs no deadline, no recursion and no heir to a dead owner. */
static OUT_OF_LINE __attribute__((unused)) void lock_slowly(patina_mutex_t *handle)
{
    struct patina_lock_state *mutex = &handle->private_;
    patina_checkpoint_t checkpoint = {{.flags = SCHED_WAITS_FOR_MUTEX}};
    do {
        blockpoint_checkpoint(mutex->blockpoint, &checkpoint);
        uint32_t owner = lock_attempt(mutex, own_thread_id());
        if (owner == MUTEX_FREE)
            return;
        require(blockpoint_block(mutex->blockpoint, &checkpoint, owner, PATINA_FOREVER) == 0);
    } while (!lock_try_once(handle));
}

FAST_INLINE void lock(patina_mutex_t *mutex)
{
    if (UNLIKELY(!lock_try_once(mutex)))
        lock_slowly(mutex);
}

FAST_INLINE int unlock(patina_mutex_t *mutex)
{
    patina_blockpoint_t blockpoint = mutex->private_.blockpoint;
    thread_fence();
    WRITE_ONCE(mutex->private_.owner, MUTEX_FREE);
    return blockpoint_wake_one(blockpoint);
}

#endif
