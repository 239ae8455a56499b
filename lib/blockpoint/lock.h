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

int mutex_lock_slowly(patina_mutex_t *mutex, patina_time_t deadline);

static inline void lock_init(patina_mutex_t *mutex) { require(patina_mutex_create(mutex, 0) == 0); }

/* May fail although the mutex is free. */
ALWAYS_INLINE bool lock_try_once(patina_mutex_t *mutex)
{
    uint32_t self = own_thread_id();
    return load_reserved(&mutex->private_.owner) == MUTEX_FREE &&
           store_if_reserved(&mutex->private_.owner, self);
}

FAST_INLINE int lock(patina_mutex_t *mutex)
{
    return LIKELY(lock_try_once(mutex)) ? 0 : mutex_lock_slowly(mutex, PATINA_FOREVER);
}

FAST_INLINE int unlock(patina_mutex_t *mutex)
{
    patina_blockpoint_t blockpoint = mutex->private_.blockpoint;
    thread_fence();
    WRITE_ONCE(mutex->private_.owner, MUTEX_FREE);
    return blockpoint_wake_one(blockpoint);
}

#endif
