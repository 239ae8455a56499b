#include "library.h"
#include <pthread.h>

int pthread_cond_init(pthread_cond_t *condition, const pthread_condattr_t *attributes)
{
    (void)attributes; /* They choose between two clocks that are the same. */
    condition->is_made_ = patina_blockpoint_create(&condition->signalled_) == 0;
    return condition->is_made_ ? 0 : EAGAIN;
}

int pthread_cond_destroy(pthread_cond_t *condition)
{
    bool was_made = condition->is_made_;
    condition->is_made_ = false;
    return was_made ? -patina_blockpoint_destroy(&condition->signalled_) : 0;
}

/* A blockpoint's wait may end without a wake-up, so signals are counted. The counts lie outside the
 * condition, which a thread may free as soon as it has broadcast. Conditions that share them only wake in
 * vain. */
static struct signals {
    unsigned begun, finished;
} counts[16];

static struct signals *signals_of(const pthread_cond_t *condition)
{
    return &counts[(uintptr_t)condition / sizeof *condition % (sizeof counts / sizeof *counts)];
}

static int wait_until(pthread_cond_t *condition, pthread_mutex_t *mutex, patina_time_t deadline)
{
    patina_posix_make_blockpoint(&condition->is_made_, &condition->signalled_);
    patina_blockpoint_t signalled = condition->signalled_;
    const struct signals *signals = signals_of(condition);
    /* A signal that is under way counts as new. Its wake-up may go to this thread, which must then use it. */
    unsigned seen = LOAD(signals->finished);
    /* The first wait takes the checkpoint, with the mutex still held. The second comes whatever the counts
     * say, or a caller's loop would spin above a signaller that it has preempted. */
    patina_checkpoint_t checkpoint = {0};
    patina_blockpoint_wait_until(&signalled, &checkpoint, deadline);
    int error = pthread_mutex_unlock(mutex);
    if (error)
        return error;
    int ending = patina_blockpoint_wait_until(&signalled, &checkpoint, deadline);
    while (!ending && LOAD(signals->begun) == seen)
        ending = patina_blockpoint_wait_until(&signalled, &checkpoint, deadline);
    error = pthread_mutex_lock(mutex);
    return error ? error : ending == -ETIMEDOUT || ending == -ECANCELED ? -ending : 0;
}

int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex)
{
    return wait_until(condition, mutex, PATINA_FOREVER);
}

int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *deadline)
{
    return is_time(deadline) ? wait_until(condition, mutex, nanoseconds_of(deadline)) : EINVAL;
}

static int signal_by(pthread_cond_t *condition, int (*wake)(patina_blockpoint_t *))
{
    if (!LOAD(condition->is_made_))
        return 0;
    patina_blockpoint_t signalled = condition->signalled_;
    struct signals *signals = signals_of(condition);
    __atomic_add_fetch(&signals->begun, 1, __ATOMIC_SEQ_CST);
    wake(&signalled);
    __atomic_add_fetch(&signals->finished, 1, __ATOMIC_SEQ_CST);
    return 0;
}

int pthread_cond_signal(pthread_cond_t *condition)
{
    return signal_by(condition, patina_blockpoint_wake_one);
}
int pthread_cond_broadcast(pthread_cond_t *condition)
{
    return signal_by(condition, patina_blockpoint_wake_all);
}
