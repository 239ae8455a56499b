/* What picolibc declares only for systems that it knows. */
#pragma GCC system_header
#include_next <time.h>

#ifndef PATINA_POSIX_TIME_H
#define PATINA_POSIX_TIME_H

#ifndef CLOCK_MONOTONIC
#define CLOCK_MONOTONIC ((clockid_t)4)
#endif

__BEGIN_DECLS
int clock_gettime(clockid_t clock, struct timespec *time);
int clock_getres(clockid_t clock, struct timespec *resolution);
int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time, struct timespec *left);
int nanosleep(const struct timespec *duration, struct timespec *left);
__END_DECLS

#endif
