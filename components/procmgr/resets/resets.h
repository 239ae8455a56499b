/* Inside procmgr's part in reboots. */
#ifndef PROCMGR_RESETS_INSIDE_H
#define PROCMGR_RESETS_INSIDE_H

#include "../extensions.h"
#include "plan.h"
#include <kernel/resets.h>
#include <resets/reset_record.h>

static inline uint32_t ask_power(enum reset_operation operation, uint32_t first, uint32_t second,
                                 uint32_t third)
{
    struct call_results results = system_call4(SLOT_POWER, operation, first, second, third);
    require(results.status == 0);
    return results.word[0];
}

static inline void chip_watchdog_set(uint64_t ticks)
{
    if (procmgr_resets_plan.watchdog_ticks)
        ask_power(RESET_SET_WATCHDOG, (uint32_t)ticks, (uint32_t)(ticks >> 32), 0);
}

#endif
