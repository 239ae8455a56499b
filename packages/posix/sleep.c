#include "library.h"
#include <sched.h>
#include <unistd.h>

int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time, struct timespec *left)
{
    if (!is_clock(clock) || !is_time(time) || time->tv_sec < 0)
        return EINVAL;
    bool is_relative = !(flags & TIMER_ABSTIME);
    patina_time_t deadline = patina_time_add(is_relative ? patina_time_current() : 0, nanoseconds_of(time));
    int error = patina_thread_sleep_until(deadline);
    if (error && is_relative && left) {
        patina_time_t rest = patina_time_sub(deadline, patina_time_current());
        *left =
            (struct timespec){(time_t)(rest / NANOSECONDS_PER_SECOND), (long)(rest % NANOSECONDS_PER_SECOND)};
    }
    return -error;
}

int nanosleep(const struct timespec *duration, struct timespec *left)
{
    return with_errno(-clock_nanosleep(CLOCK_MONOTONIC, 0, duration, left));
}

int usleep(useconds_t microseconds)
{
    return with_errno(patina_thread_sleep_until(patina_time_current() + PATINA_US(microseconds)));
}

unsigned sleep(unsigned seconds)
{
    patina_time_t deadline = patina_time_add(patina_time_current(), patina_time_create(seconds, 0));
    if (patina_thread_sleep_until(deadline) == 0)
        return 0;
    return (unsigned)(patina_time_sub(deadline, patina_time_current()) / NANOSECONDS_PER_SECOND);
}

int sched_yield(void)
{
    patina_thread_yield();
    return 0;
}
