/* The way to the next thread. Every call and every interrupt ends here. */
#ifndef SCHED_DISPATCH_H
#define SCHED_DISPATCH_H

#include "firing.h"
#include "preemption_lock.h"
#include "settle.h"

/* The kernel may put a thread of a higher level in its place; see appointments.h. */
ALWAYS_INLINE _Noreturn void run_at(struct thread *thread, uint32_t level)
{
    scheduler.current = thread;
    if (HAS_APPOINTMENTS)
        rank_note_running(thread);
    thread_dispatch(thread->slot, thread->result[0], thread->result[1], level);
}

/* It needs no care. */
ALWAYS_INLINE _Noreturn void run(struct thread *thread) { run_at(thread, thread->priority); }

/* The bars of a preemption lock have to go up before another thread runs. */
ALWAYS_INLINE _Noreturn void run_after_care(struct thread *thread)
{
    run_at(thread, lock_runner() ? LEVELS : thread->priority);
}

/* Sees that no time-out at this level or above is due, or is missed by the alarm. True if that took a step.
 */
ALWAYS_INLINE bool review_timeouts(uint32_t level)
{
    const struct timeout *earliest = timeouts_earliest_from(&timeouts, level);
    if (LIKELY(!earliest || earliest->time > timing.now)) {
        alarm_cover(level, earliest);
        preemption_point_if_handlers();
        return false;
    }
    /* Many may be due at one level, and a more urgent time-out must be able to interrupt them. */
    struct due due = timeouts_most_urgent_due(&timeouts, timing.now);
    if (due.first->level + 1u < timing.alarm.floor)
        alarm_cover(due.first->level + 1u, due.above);
    expire(due.first);
    return true;
}

static OUT_OF_LINE void do_chore(struct thread *thread)
{
    if (HAS(BUDGETS) && *thread->chore_budget != metered_payer().budget)
        meter_work_from_now(*thread->chore_budget);
    else if (!settle(thread))
        chore_remove(thread);
}

static OUT_OF_LINE void take_postponed_interrupt(void)
{
    struct blockpoint *device = device_of(scheduler.postponed_interrupt);
    meter_work_for(budget_for_interrupt(device));
    preemption_point();
    scheduler.postponed_interrupt = as_source(device)->postponed_before;
    as_source(device)->is_postponed = false;
    device_interrupt(device);
}

/* No step is left for the levels above these. */
ALWAYS_INLINE void relax_attention(void)
{
    scheduler.attention.level = (uint8_t)(higher_of(scheduler.chores.top + 1, timing.alarm.floor) - 1);
}

/* False if there is more to do first. `after_alarm`: the scheduler has done nothing but answer one. */
ALWAYS_INLINE bool start_meter(const struct thread *next, bool after_alarm)
{
    struct payer payer = own_payer(next->donor);
    if (needs_care(next))
        preemption_point_if_slow();
    if (!HAS(METER))
        return true;
    if (after_alarm && payer.budget == metered_payer().budget) {
        if (LIKELY(meter_start(payer, timing.meter.since, AT_STAMP)))
            return true;
    } else if ((!is_metered(payer) && !is_metered(metered_payer())) || meter_switch(payer)) {
        return true;
    }
    if (payer.budget && payer.budget == metered_payer().budget && payer.budget->left <= 0) {
        preemption_point();
        throttle(next->donor);
    }
    return false;
}

/* False if that took a step. */
static OUT_OF_LINE bool take_care_of(struct thread *next)
{
    if ((HAS(PREEMPTION_LOCKS) && (next->care & CARE_PREEMPTION_LOCK)) || has_stopwatch(next))
        set_lock_runner(next);
    if (has_bars(next)) {
        lift_bars(next);
    } else if (is_scout(next)) {
        scheduler.current = next;
        dismiss_scout(own_payer(next).budget);
    } else {
        return !has_stopwatch(next) || stopwatch_resume(next);
    }
    return false;
}

/* Does the most urgent of what has to be done. If that is to run a thread, or to idle, it does not return. */
ALWAYS_INLINE void take_step(bool after_alarm)
{
    if (UNLIKELY(scheduler.mover)) {
        go_on_with_move();
        return;
    }
    if (UNLIKELY(scheduler.postponed_interrupt)) {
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
    if (timeout_level < timing.alarm.floor && (review_timeouts(timeout_level) || chore))
        return;
    if (chore) {
        do_chore(chore);
        return;
    }

    struct thread *next = level > 0 ? ready_first(level) : NULL;
    if (UNLIKELY(lock_runner()) && lock_runner() != next) {
        put_up_bars();
    } else if (UNLIKELY(!next)) {
        if (is_metered(metered_payer())) {
            meter_work_from_now(NULL);
            return;
        }
        relax_attention();
        idle();
    } else if (start_meter(next, after_alarm) && (LIKELY(!needs_care(next)) || take_care_of(next))) {
        relax_attention();
        run_after_care(next);
    }
}

/* The first may begin at once. */
static OUT_OF_LINE _Noreturn void take_steps(bool after_alarm)
{
    for (;; after_alarm = false) {
        take_step(after_alarm);
        preemption_point();
    }
}

static OUT_OF_LINE _Noreturn void dispatch_in_steps(void)
{
    end_step();
    preemption_point();
    take_steps(false);
}

/* With nothing else to do, take_step() would come to the same as these two, in steps of their own. */
static OUT_OF_LINE _Noreturn void run_with_care(void)
{
    uint32_t level = scheduler.ready.top;
    if (HAS_SLOW_CODE || level <= scheduler.attention.level)
        dispatch_in_steps();
    struct thread *next = ready_first(level);
    if (lock_runner() && lock_runner() != next) {
        if (is_preempted(lock_runner()) || lock_runner()->holds_back)
            preemption_point();
        put_up_bars();
    }
    struct payer payer = own_payer(next->donor);
    if (level <= scheduler.attention.level || has_bars(next) || is_scout(next) || has_stopwatch(next) ||
        !(is_same_payer(payer, metered_payer()) || meter_switch(payer)))
        dispatch_in_steps();
    if (needs_care(next))
        set_lock_runner(next);
    run_after_care(next);
}

FAST_INLINE _Noreturn void run_for_another_payer(struct thread *next)
{
    if (HAS_SLOW_CODE || UNLIKELY(needs_care(next)))
        run_with_care();
    if (LIKELY(meter_switch(payer_of(next))))
        run(next);
    dispatch_in_steps();
}

ALWAYS_INLINE _Noreturn void dispatch(void)
{
    uint32_t level = scheduler.ready.top;
    if (UNLIKELY(level <= scheduler.attention.any))
        run_with_care();
    struct thread *next = ready_first(level);
    if (UNLIKELY(!is_same_payer(payer_of(next), metered_payer())))
        run_for_another_payer(next);
    run_at(next, level);
}

/* The same, for a scheduler that has done nothing but answer an alarm. */
ALWAYS_INLINE _Noreturn void dispatch_after_alarm(void)
{
    if (HAS_SLOW_CODE || UNLIKELY(scheduler.mover || scheduler.postponed_interrupt || !ready_is_settled()))
        take_steps(true);
    relax_attention();
    uint32_t level = scheduler.ready.top;
    if (UNLIKELY(level <= scheduler.attention.any || needs_care(ready_first(level))))
        take_steps(true);
    if (LIKELY(start_meter(ready_first(level), true)))
        run_at(ready_first(level), level);
    dispatch_in_steps();
}

/* How every generated stub ends. If the caller now waits, the end of the wait replaces the result. */
FAST_INLINE _Noreturn void scheduler_reply(int status, uint32_t word)
{
    scheduler.current->result[0] = (uint32_t)status;
    scheduler.current->result[1] = word;
    dispatch();
}

#endif
