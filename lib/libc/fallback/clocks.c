/* POSIX's two clocks of real time. Both count from the boot, as gettimeofday does. */
#include <errno.h>
#include <libc/libc.h>
#include <patina/timer.h>
#include <time.h>

/* picolibc 1.8 has this number, and hides it. */
#ifndef CLOCK_MONOTONIC
#define CLOCK_MONOTONIC 4
#endif

#define NANOSECONDS_PER_SECOND 1000000000u

static int give_time(clockid_t clock, struct timespec *to, patina_time_t time)
{
    if (clock != CLOCK_REALTIME && clock != CLOCK_MONOTONIC) {
        errno = EINVAL;
        return -1;
    }
    if (to)
        *to =
            (struct timespec){(time_t)(time / NANOSECONDS_PER_SECOND), (long)(time % NANOSECONDS_PER_SECOND)};
    return 0;
}

WEAK int clock_gettime(clockid_t clock, struct timespec *to)
{
    return give_time(clock, to, patina_time_current());
}
WEAK int clock_getres(clockid_t clock, struct timespec *to)
{
    return give_time(clock, to, patina_timer_precision());
}
