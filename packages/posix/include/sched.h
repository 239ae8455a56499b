/* What picolibc declares only for systems that it knows. */
#pragma GCC system_header
#include_next <sched.h>

#ifndef PATINA_POSIX_SCHED_H
#define PATINA_POSIX_SCHED_H

#include <sys/cdefs.h>

__BEGIN_DECLS
int sched_yield(void);
int sched_get_priority_min(int policy);
int sched_get_priority_max(int policy);
__END_DECLS

#endif
