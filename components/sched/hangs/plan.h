/* What the composer tells the scheduler of a system that guards against hangs. */
#ifndef SCHED_HANGS_PLAN_H
#define SCHED_HANGS_PLAN_H

#include "../objects.h"

struct watchdog {
    ticks_t length;
    ticks_t due;               /* 0 while it is stopped */
    const struct thread *main; /* starts it by running; or null */
    struct blockpoint bell;
};

struct alert {
    bool can_linger; /* Its threads can reach a server that has a grace. */
    bool is_raised;
    uint8_t next; /* the domain of the one that was raised before, or 0 */
};

struct sched_hangs_plan {
    struct watchdog *const *watchdogs; /* both by domain */
    struct alert *alerts;
    struct budget *tabs; /* for the threads from `first_guard` on */
    uint32_t first_guard;
};

extern const struct sched_hangs_plan sched_hangs_plan;

#endif
