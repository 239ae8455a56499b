/* Readers go before waiting writers, as on Linux, so that a reader may take the lock again. */
#include "library.h"
#include <pthread.h>

/* Otherwise `holders_` counts the readers. */
#define WRITTEN (-1)

enum purpose { TO_READ, TO_WRITE };

int pthread_rwlock_init(pthread_rwlock_t *lock, const pthread_rwlockattr_t *attributes)
{
    (void)attributes;
    *lock = (pthread_rwlock_t){0};
    lock->is_made_ = patina_blockpoint_create(&lock->released_) == 0;
    return lock->is_made_ ? 0 : EAGAIN;
}

int pthread_rwlock_destroy(pthread_rwlock_t *lock)
{
    if (LOAD(lock->holders_))
        return EBUSY;
    bool was_made = lock->is_made_;
    lock->is_made_ = false;
    return was_made ? -patina_blockpoint_destroy(&lock->released_) : 0;
}

static bool try_lock(pthread_rwlock_t *lock, enum purpose purpose)
{
    patina_posix_make_blockpoint(&lock->is_made_, &lock->released_);
    int holders = LOAD(lock->holders_);
    do {
        if (purpose == TO_WRITE ? holders != 0 : holders == WRITTEN)
            return false;
    } while (!EXCHANGE(lock->holders_, holders, purpose == TO_WRITE ? WRITTEN : holders + 1));
    if (purpose == TO_WRITE)
        STORE(lock->writer_, patina_thread_self().id);
    return true;
}

static int lock_until(pthread_rwlock_t *lock, enum purpose purpose, const struct timespec *deadline)
{
    if (deadline && !is_time(deadline))
        return EINVAL;
    if (LOAD(lock->writer_) == patina_thread_self().id)
        return EDEADLK;
    patina_checkpoint_t checkpoint = {0};
    while (!try_lock(lock, purpose)) {
        int error = patina_blockpoint_wait_until(&lock->released_, &checkpoint,
                                                 deadline ? nanoseconds_of(deadline) : PATINA_FOREVER);
        if (error && error != -EINTR)
            return -error;
    }
    return 0;
}

int pthread_rwlock_rdlock(pthread_rwlock_t *lock) { return lock_until(lock, TO_READ, NULL); }
int pthread_rwlock_wrlock(pthread_rwlock_t *lock) { return lock_until(lock, TO_WRITE, NULL); }
int pthread_rwlock_tryrdlock(pthread_rwlock_t *lock) { return try_lock(lock, TO_READ) ? 0 : EBUSY; }
int pthread_rwlock_trywrlock(pthread_rwlock_t *lock) { return try_lock(lock, TO_WRITE) ? 0 : EBUSY; }

int pthread_rwlock_timedrdlock(pthread_rwlock_t *lock, const struct timespec *deadline)
{
    return lock_until(lock, TO_READ, deadline);
}

int pthread_rwlock_timedwrlock(pthread_rwlock_t *lock, const struct timespec *deadline)
{
    return lock_until(lock, TO_WRITE, deadline);
}

int pthread_rwlock_unlock(pthread_rwlock_t *lock)
{
    /* A copy, since the next holder may free the lock before this call has returned. */
    patina_blockpoint_t released = lock->released_;
    int holders = LOAD(lock->holders_);
    if (holders == 0 || (holders == WRITTEN && LOAD(lock->writer_) != patina_thread_self().id))
        return EPERM;
    STORE(lock->writer_, 0);
    if (__atomic_add_fetch(&lock->holders_, holders == WRITTEN ? 1 : -1, __ATOMIC_RELEASE) == 0)
        patina_blockpoint_wake_all(&released);
    return 0;
}
