/* The way to the next thread. Every call and every interrupt ends here. */
#ifndef SCHED_DISPATCH_H
#define SCHED_DISPATCH_H

#include "firing.h"
#include "preemption_lock.h"
#include "settle.h"

ALWAYS_INLINE _Noreturn void run(struct thread *thread)
{
    scheduler.current = thread;
    thread_dispatch(thread->slot, thread->result[0], thread->result[1]);
}

/* Sees that no time-out at this level or above is due, or is missed by the alarm. True if that took a step.
 */
ALWAYS_INLINE bool review_timeouts(uint32_t level)
{
    const struct timeout *earliest = timeouts_earliest_from(&timeouts, level);
    if (LIKELY(!earliest || earliest->time > scheduler.now)) {
        alarm_cover(level, earliest);
        return false;
    }
    /* Many may be due at one level, and a more urgent time-out must be able to interrupt them. */
    struct timeout *due = timeouts_most_urgent_due(&timeouts, scheduler.now);
    uint32_t above = due->level + 1u;
    if (above < scheduler.alarm.floor) {
        alarm_cover(above, timeouts_earliest_from(&timeouts, above));
        alarm_write();
    } else {
        preemption_point();
        expire(due);
    }
    return true;
}

static OUT_OF_LINE void do_chore(struct thread *thread)
{
    if (scheduler.alarm.is_unwritten || thread->chore_budget != scheduler.meter.budget) {
        alarm_write();
        meter_work_for(thread->chore_budget);
    } else if (!settle(thread)) {
        chore_remove(thread);
    }
}

static OUT_OF_LINE void take_postponed_interrupt(void)
{
    struct blockpoint *device = scheduler.postponed_device;
    scheduler.postponed_device = NULL;
    meter_work_for(budget_for_interrupt(device));
    device_interrupt(device);
}

/* No step is left for the levels above these. */
ALWAYS_INLINE void relax_attention(void)
{
    if (LIKELY(!scheduler.lock_runner))
        scheduler.attention = higher_of(scheduler.chores.top + 1, scheduler.alarm.floor) - 1;
}

/* Hands the meter to the thread's payer. False if there is more to do first. */
ALWAYS_INLINE bool start_meter(const struct thread *next)
{
    struct account *payer = next->donor->own_payer;
    const struct meter *meter = &scheduler.meter;
    if (payer == meter->payer)
        return true;
    if (!payer)
        alarm_write(); /* on the budget that needs it */
    bool has_paid_so_far = payer && meter->payer == &account_of_scheduler && meter->budget == payer->budget;
    if (!has_paid_so_far && !meter_charge_for_switch())
        return false;
    if (LIKELY(meter_give_to(payer)))
        return true;
    preemption_point();
    throttle(next->donor);
    return false;
}

/* False if that took a step. */
static OUT_OF_LINE bool take_care_of(struct thread *next)
{
    if (next->care & CARE_PREEMPTION_LOCK)
        scheduler.lock_runner = next;
    if (next->has_bars) {
        lift_bars(next);
    } else if (next->care & CARE_SCOUT) {
        scheduler.current = next;
        dismiss_scout(next->account.budget);
    } else {
        return true;
    }
    return false;
}

/* Does the most urgent of what has to be done. If that is to run a thread, or to idle, it does not return. */
ALWAYS_INLINE void take_step(void)
{
    if (UNLIKELY(scheduler.unplaced)) {
        waiters_place();
        return;
    }
    if (UNLIKELY(scheduler.postponed_device)) {
        take_postponed_interrupt();
        return;
    }
    if (!ready_is_settled()) {
        ready_settle();
        return;
    }

    uint32_t level = scheduler.ready.top;
    struct thread *chore = chore_before(level);
    uint32_t timeout_level = chore ? scheduler.chores.top + 1 : level;
    if (timeout_level < scheduler.alarm.floor && (review_timeouts(timeout_level) || chore))
        return;
    if (chore) {
        do_chore(chore);
        return;
    }

    struct thread *next = level > 0 ? ready_first(level) : NULL;
    if (UNLIKELY(scheduler.lock_runner) && scheduler.lock_runner != next) {
        put_up_bars();
    } else if (UNLIKELY(!next) && scheduler.meter.payer) {
        alarm_write();
        meter_work_from_now(NULL);
    } else if (UNLIKELY(!next)) {
        alarm_write();
        relax_attention();
        idle();
    } else if (start_meter(next) && (LIKELY(!next->care) || take_care_of(next))) {
        alarm_write();
        relax_attention();
        run(next);
    }
}

static OUT_OF_LINE _Noreturn void dispatch_in_steps(void)
{
    end_step();
    for (;;) {
        preemption_point();
        take_step();
    }
}

/* take_step() would come to the same. */
static OUT_OF_LINE _Noreturn void run_for_another_payer(struct thread *next)
{
    if (LIKELY(!next->care) && LIKELY(meter_charge_for_switch()) && LIKELY(meter_give_to(next->payer)))
        run(next);
    dispatch_in_steps();
}

ALWAYS_INLINE _Noreturn void dispatch(void)
{
    uint32_t level = scheduler.ready.top;
    if (UNLIKELY(level <= scheduler.attention))
        dispatch_in_steps();
    struct thread *next = ready_first(level);
    if (UNLIKELY(next->payer != scheduler.meter.payer))
        run_for_another_payer(next);
    run(next);
}

/* How every generated stub ends. If the caller now waits, the end of the wait replaces the result. */
FAST_INLINE _Noreturn void scheduler_reply(int status, uint32_t word)
{
    scheduler.current->result[0] = (uint32_t)status;
    scheduler.current->result[1] = word;
    dispatch();
}

#endif
