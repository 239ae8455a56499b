/* What the composer tells procmgr of reboots. */
#ifndef PROCMGR_RESETS_PLAN_H
#define PROCMGR_RESETS_PLAN_H

#include <stdbool.h>
#include <stdint.h>

struct procmgr_resets_plan {
    const bool *may_reboot; /* by domain */
    bool reboots_after_halt;
    /* The chip's watchdog: 0 if it is not used. */
    uint64_t watchdog_ticks, ending_ticks;
    uint64_t meal_interval;
};

extern const struct procmgr_resets_plan procmgr_resets_plan;

#endif
