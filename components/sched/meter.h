/* The meter, which charges all time to slices and budgets.
 *
 * It is read where the payer changes, and one reading both ends the old payer's stretch and begins the new
 * one's, so no time falls in between. Where neither has a slice or a budget, it is not read at all. */
#ifndef SCHED_METER_H
#define SCHED_METER_H

#include "alarm.h"
#include "ready.h"

/* These stand for a payer, but have no slice. With the first two the meter's budget alone pays. */
static struct account account_of_scheduler; /* The scheduler is at work. */
static struct account account_of_yield;     /* The runner has given up its slice. */
static struct account account_of_care;      /* It is never the meter's, so its thread takes the long way. */

/* A period that has passed unused is not made up for. */
static OUT_OF_LINE void budget_begin_period(struct budget *budget, ticks_t now)
{
    budget->left = (budget->left < 0 ? budget->left : 0) + (int64_t)budget->size;
    budget->period_end += budget->period;
    if (budget->period_end <= now)
        budget->period_end = now + budget->period;
}

ALWAYS_INLINE bool budget_has_time(struct budget *budget, ticks_t now)
{
    if (UNLIKELY(now >= budget->period_end))
        budget_begin_period(budget, now);
    return budget->left > 0;
}

static OUT_OF_LINE void budget_charge_two_periods(struct budget *budget, ticks_t from, ticks_t until)
{
    ticks_t boundary = from > budget->period_end ? from : budget->period_end;
    budget->left -= (int64_t)(boundary - from);
    budget_begin_period(budget, boundary);
    budget->left -= (int64_t)(until - boundary);
}

ALWAYS_INLINE void begin_turn(struct thread *thread)
{
    thread->account.slice_left = thread->account.slice;
    thread->keeps_place = false;
}

/* If the runner's priority is raised, its turn among its usual equals is over too. */
static OUT_OF_LINE void end_slice(struct account *payer)
{
    struct thread *runner = scheduler.current;
    payer->slice_left = payer->slice;
    if (runner->state == THREAD_READY) {
        runner->keeps_place = false;
        runner->back_below = (uint8_t)runner->priority;
        ready_move_back(runner);
    }
    end_step();
}

/* False if that has ended a slice. */
FAST_INLINE bool meter_charge(ticks_t until)
{
    struct meter *meter = &scheduler.meter;
    struct account *payer = meter->payer;
    struct budget *budget = meter->budget;
    ticks_t from = meter->since;
    int64_t used = (int64_t)(until - from);
    meter->since = until;
    if (budget) {
        if (LIKELY(until < budget->period_end))
            budget->left -= used;
        else
            budget_charge_two_periods(budget, from, until);
    }
    if (!payer || !payer->has_slice || LIKELY((payer->slice_left -= used) > 0))
        return true;
    end_slice(payer);
    return false;
}

/* For a switch of threads. The toll moves the boundary on to where the next thread really starts. */
ALWAYS_INLINE bool meter_charge_for_switch(void)
{
    return meter_charge(scheduler_ticks() + scheduler.meter.toll);
}

/* The meter has been charged. */
ALWAYS_INLINE void meter_give_to_scheduler(struct budget *budget)
{
    scheduler.meter.payer = budget ? &account_of_scheduler : NULL;
    scheduler.meter.budget = budget;
}

/* From `time` on the scheduler works for that budget, or for none. */
FAST_INLINE void meter_work_from(ticks_t time, struct budget *budget)
{
    meter_charge(time);
    meter_give_to_scheduler(budget);
}

static OUT_OF_LINE void meter_work_from_now(struct budget *budget) { meter_work_from(read_clock(), budget); }

ALWAYS_INLINE void meter_work_for(struct budget *budget)
{
    if (UNLIKELY(budget != scheduler.meter.budget))
        meter_work_from_now(budget);
}

/* The meter has been charged. Sets the alarm for the end of the payer's time; false if it has none left. */
FAST_INLINE bool meter_give_to(struct account *payer)
{
    struct meter *meter = &scheduler.meter;
    if (!payer) {
        meter_give_to_scheduler(NULL);
        return true;
    }
    struct budget *budget = payer->budget;
    int64_t allowed = payer->slice_left;
    if (budget) {
        if (UNLIKELY(!budget_has_time(budget, meter->since))) {
            meter_give_to_scheduler(budget);
            return false;
        }
        if (!payer->has_slice || budget->left < allowed)
            allowed = budget->left;
    }
    meter->payer = payer;
    meter->budget = budget;
    ticks_t end = meter->since + (ticks_t)allowed;
    if (UNLIKELY(end < scheduler.alarm.time)) {
        alarm_advance(end, budget);
        alarm_write();
    }
    return true;
}

/* What is left of the account's slice is not the meter's business any more. */
ALWAYS_INLINE void meter_forget_slice(const struct account *account)
{
    if (scheduler.meter.payer == account)
        scheduler.meter.payer = &account_of_yield;
}

#endif
