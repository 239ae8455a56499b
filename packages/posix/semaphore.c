#include "library.h"
#include <semaphore.h>

int sem_init(sem_t *semaphore, int is_shared, unsigned value)
{
    if (is_shared)
        return with_errno(-ENOSYS);
    if (value > SEM_VALUE_MAX)
        return with_errno(-EINVAL);
    semaphore->value_ = (int)value;
    return patina_blockpoint_create(&semaphore->posted_) < 0 ? with_errno(-ENOSPC) : 0;
}

int sem_destroy(sem_t *semaphore)
{
    return patina_blockpoint_destroy(&semaphore->posted_) < 0 ? with_errno(-EINVAL) : 0;
}

static bool try_take(sem_t *semaphore)
{
    int value = LOAD(semaphore->value_);
    while (value > 0 && !EXCHANGE(semaphore->value_, value, value - 1)) {
    }
    return value > 0;
}

static int take_until(sem_t *semaphore, patina_time_t deadline)
{
    patina_checkpoint_t checkpoint = {0};
    while (!try_take(semaphore)) {
        int error = patina_blockpoint_wait_until(&semaphore->posted_, &checkpoint, deadline);
        if (error)
            return with_errno(error == -EBADF || error == -EIDRM ? -EINVAL : error);
    }
    return 0;
}

int sem_wait(sem_t *semaphore) { return take_until(semaphore, PATINA_FOREVER); }
int sem_trywait(sem_t *semaphore) { return try_take(semaphore) ? 0 : with_errno(-EAGAIN); }

int sem_timedwait(sem_t *semaphore, const struct timespec *deadline)
{
    return is_time(deadline) ? take_until(semaphore, nanoseconds_of(deadline)) : with_errno(-EINVAL);
}

int sem_post(sem_t *semaphore)
{
    /* A copy, since whoever takes the token may free the semaphore before this call has returned. */
    patina_blockpoint_t posted = semaphore->posted_;
    int value = LOAD(semaphore->value_);
    do {
        if (value == SEM_VALUE_MAX)
            return with_errno(-EOVERFLOW);
    } while (!EXCHANGE(semaphore->value_, value, value + 1));
    patina_blockpoint_wake_one(&posted);
    return 0;
}

int sem_getvalue(sem_t *semaphore, int *value)
{
    *value = LOAD(semaphore->value_);
    return 0;
}
