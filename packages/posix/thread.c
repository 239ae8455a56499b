/* A POSIX thread is a Patina thread, and its result travels as the exit status. */
#include "library.h"
#include <pthread.h>
#include <stdlib.h>

/* The policies differ only in the slice, so the slice also tells a thread's policy. */
#define OTHER_SLICE       PATINA_MS(10)
#define ROUND_ROBIN_SLICE PATINA_MS(100)

_Static_assert(sizeof(void *) == sizeof(int), "a result must fit in an exit status");

#pragma weak patina_posix_drop_keys

struct start {
    void *(*entry)(void *);
    void *argument;
};

static _Thread_local struct patina_posix_cleanup *innermost;

static patina_thread_t native(pthread_t thread) { return (patina_thread_t){thread}; }
static int error_number(int error) { return error == -EBADF || error == -EIDRM ? ESRCH : -error; }

pthread_t pthread_self(void) { return patina_thread_self().id; }
int pthread_equal(pthread_t a, pthread_t b) { return a == b; }

void patina_posix_push_cleanup(struct patina_posix_cleanup *cleanup)
{
    cleanup->outer_ = innermost;
    innermost = cleanup;
}

void patina_posix_pop_cleanup(int runs)
{
    struct patina_posix_cleanup *cleanup = innermost;
    innermost = cleanup->outer_;
    if (runs)
        cleanup->routine_(cleanup->argument_);
}

void pthread_exit(void *result)
{
    while (innermost)
        patina_posix_pop_cleanup(true);
    if (patina_posix_drop_keys)
        patina_posix_drop_keys();
    patina_thread_exit((int)(intptr_t)result);
}

static int run(void *allocated)
{
    struct start start = *(struct start *)allocated;
    free(allocated);
    void *result = start.entry(start.argument);
    innermost = NULL; /* Any that is left lay in a frame that has gone. */
    pthread_exit(result);
}

static int priority_bound(int policy, int real_time)
{
    return policy == SCHED_OTHER                        ? 0
           : policy == SCHED_FIFO || policy == SCHED_RR ? real_time
                                                        : with_errno(-EINVAL);
}

int sched_get_priority_min(int policy) { return priority_bound(policy, PATINA_PRIORITY_MIN); }
int sched_get_priority_max(int policy) { return priority_bound(policy, PATINA_PRIORITY_MAX); }

/* SCHED_OTHER has no priorities of its own, so it keeps the one in `params`. */
static int apply_policy(patina_thread_params_t *params, int policy, int priority)
{
    int least = sched_get_priority_min(policy);
    if (least < 0 || priority < least || priority > sched_get_priority_max(policy))
        return -EINVAL;
    if (policy != SCHED_OTHER)
        params->priority = (unsigned)priority;
    params->slice = policy == SCHED_OTHER ? OTHER_SLICE : policy == SCHED_RR ? ROUND_ROBIN_SLICE : 0;
    return 0;
}

static int create_suspended(patina_thread_t *thread, const pthread_attr_t *attributes, struct start *start)
{
    patina_thread_params_t params;
    bool is_visitor = patina_thread_get_params(patina_thread_self(), &params) < 0;
    if (is_visitor)
        params = (patina_thread_params_t){.priority = PATINA_PRIORITY_MAX};
    params.stack_size = attributes->stack_size_;

    bool is_explicit = attributes->inherits_ == PTHREAD_EXPLICIT_SCHED;
    int policy = is_explicit ? attributes->policy_ : SCHED_OTHER;
    if (!is_explicit)
        params.slice = params.slice ? params.slice : OTHER_SLICE;
    else if (apply_policy(&params, policy, attributes->priority_) < 0)
        return -EINVAL;

    /* A visitor has no priority here to pass on, so its thread takes the highest that the script allows. */
    int error;
    do
        error = patina_thread_create_suspended(thread, run, start, &params);
    while (error == -EPERM && is_visitor && policy == SCHED_OTHER &&
           --params.priority >= PATINA_PRIORITY_MIN);
    return error;
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*entry)(void *),
                   void *argument)
{
    static const pthread_attr_t defaults;
    attributes = attributes ? attributes : &defaults;
    struct start *start = malloc(sizeof *start);
    if (!start)
        return EAGAIN;
    *start = (struct start){entry, argument};

    patina_thread_t made;
    int error = create_suspended(&made, attributes, start);
    if (error) {
        free(start);
        return error == -ENOMEM || error == -ENOSPC ? EAGAIN : -error;
    }
    *thread = made.id;
    if (attributes->detach_state_ == PTHREAD_CREATE_DETACHED)
        patina_thread_detach(made);
    return -patina_thread_resume(made);
}

int pthread_join(pthread_t thread, void **result)
{
    int status, error;
    do
        error = patina_thread_join(native(thread), &status);
    while (error == -EINTR);
    if (!error && result)
        *result = (void *)(intptr_t)status;
    return error_number(error);
}

int pthread_detach(pthread_t thread) { return error_number(patina_thread_detach(native(thread))); }

int pthread_setschedparam(pthread_t thread, int policy, const struct sched_param *param)
{
    patina_thread_params_t params;
    int error = patina_thread_get_params(native(thread), &params);
    if (!error)
        error = apply_policy(&params, policy, param->sched_priority);
    return error_number(error ? error : patina_thread_set_params(native(thread), &params));
}

int pthread_getschedparam(pthread_t thread, int *policy, struct sched_param *param)
{
    patina_thread_params_t params;
    int error = patina_thread_get_params(native(thread), &params);
    if (error)
        return error_number(error);
    *policy = params.slice == 0 ? SCHED_FIFO : params.slice == OTHER_SLICE ? SCHED_OTHER : SCHED_RR;
    param->sched_priority = *policy == SCHED_OTHER ? 0 : (int)params.priority;
    return 0;
}
