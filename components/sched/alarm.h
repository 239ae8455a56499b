/* The clock, and the one alarm that serves time-outs, slices and budgets.
 *
 * The alarm is only ever brought forward. So most switches leave the hardware alone, and an alarm whose
 * reason has gone rings once for nothing, on the budget of whoever set it. */
#ifndef SCHED_ALARM_H
#define SCHED_ALARM_H

#include "scheduler.h"

/* 146 years. Anything later never comes, and sums of earlier times cannot overflow. */
#define NANOSECONDS_LIMIT (1ull << 62)

ALWAYS_INLINE ticks_t read_clock(void) { return scheduler.now = scheduler_ticks(); }

FAST_INLINE ticks_t ticks_of(uint64_t nanoseconds)
{
    return nanoseconds < NANOSECONDS_LIMIT ? clock_ticks(&sched_plan.clock, nanoseconds) : NEVER;
}

/* The alarm has not rung, so a later time has at most just passed, and the ring will see to it. */
FAST_INLINE bool has_passed(ticks_t time)
{
    return time != NEVER && (time <= scheduler.now || (time < scheduler.alarm.time && time <= read_clock()));
}

ALWAYS_INLINE void alarm_advance(ticks_t time, struct budget *budget)
{
    if (time >= scheduler.alarm.time)
        return;
    scheduler.alarm.time = time;
    scheduler.alarm.budget = budget;
    scheduler.alarm.is_unwritten = true;
}

/* Tells the kernel, if there is news. */
FAST_INLINE void alarm_write(void)
{
    if (!scheduler.alarm.is_unwritten)
        return;
    scheduler.alarm.is_unwritten = false;
    system_call4(SLOT_ALARM, (uint32_t)scheduler.alarm.time, (uint32_t)(scheduler.alarm.time >> 32), 0, 0);
}

ALWAYS_INLINE void alarm_reset(void)
{
    scheduler.alarm.time = NEVER;
    scheduler.alarm.floor = LEVELS;
    scheduler.alarm.is_unwritten = false;
}

#endif
