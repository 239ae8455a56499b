/* Interrupts, and the way to the next thread when something has to be done first. */
#include "scheduler.h"

struct scheduler scheduler;
struct thread janitor;

FAST_INLINE void set_alarm(uint64_t time)
{
    if (time == scheduler.alarm)
        return;
    scheduler.alarm = time;
    system_call4(SLOT_ALARM, (uint32_t)time, (uint32_t)(time >> 32), 0, 0);
}

/* A pending interrupt starts the scheduler afresh, and this call never returns. So all state is
 * consistent here, and `attention` is still raised. */
ALWAYS_INLINE void breathe(void) { system_call0(SLOT_BREATHE); }

FAST_INLINE void expire(struct timeout *timeout, bool now_is_fresh)
{
    struct alarm *alarm = CONTAINER_OF(timeout, struct alarm, timeout);
    if (UNLIKELY(alarm->refills)) {
        budget_refill(CONTAINER_OF(alarm, struct budget, refill), now_is_fresh);
        return;
    }
    struct thread *thread = CONTAINER_OF(alarm, struct thread, alarm);
    if (UNLIKELY(thread->budget))
        meter_charge_work(thread->budget, now_is_fresh);
    wait_expire(thread);
    if (UNLIKELY(timeout_is_filed(timeout)))
        mark_stale(thread);
}

/* Does the most urgent step of what must be done before a thread of this level runs. False if there is
 * none. */
ALWAYS_INLINE bool work_off_step(uint32_t level)
{
    struct link *stale = queue_first(&scheduler.stale);
    bool has_stale = UNLIKELY(stale) && scheduler.stale.top >= level;
    if (has_stale)
        level = scheduler.stale.top + 1;
    bool has_timeouts = timeouts_unexamined_from(&scheduler.timeouts, level);
    if (!has_stale && !has_timeouts)
        return false;

    /* Less urgent work may go on for long, and a more urgent time-out must be able to interrupt it. */
    if (scheduler.timeouts.steps && timeouts_earliest(&scheduler.timeouts) < scheduler.alarm) {
        set_alarm(timeouts_earliest(&scheduler.timeouts));
    } else if (has_timeouts) {
        struct timeout *due = timeouts_examine(&scheduler.timeouts, level, scheduler.now);
        if (due)
            expire(due, false);
    } else {
        refresh_stale(CONTAINER_OF(stale, struct thread, stale_link));
    }
    return true;
}

FAST_INLINE _Noreturn void run_after_work(struct thread *thread)
{
    uint64_t alarm = timeouts_earliest(&scheduler.timeouts);
    if (UNLIKELY(meter.running)) {
        scheduler.attention = LEVELS;
        alarm = meter.until < alarm ? meter.until : alarm;
    } else {
        scheduler.attention = scheduler.timeouts.frontier - (scheduler.timeouts.frontier > 0);
        attend(scheduler.stale.top);
    }
    set_alarm(alarm);
    run(thread);
}

OUT_OF_LINE void dispatch_with_care(bool rested)
{
    scheduler.attention = LEVELS;
    if (!rested)
        breathe();
    for (bool just_stopped = false;; breathe()) {
        if (UNLIKELY(meter.running && meter.moves_refill)) {
            meter_move_refill();
            continue;
        }
        if (UNLIKELY(meter.running && meter.runner)) {
            meter_stop();
            just_stopped = true;
            continue;
        }
        bool nothing_between = just_stopped;
        just_stopped = false;
        if (ready_catch_up())
            continue;
        uint32_t level = scheduler.ready.top;
        if (work_off_step(level))
            continue;
        struct thread *next = thread_of(*queue_level(&scheduler.ready, level));
        if (UNLIKELY(meter.running) && !(level > 0 && next->state == THREAD_ENDED && next->donor->budget))
            meter_stop();

        if (level == 0) {
            set_alarm(timeouts_earliest(&scheduler.timeouts));
            idle();
        } else if (UNLIKELY(next->state == THREAD_ENDED)) {
            if (next->donor->budget)
                meter_charge_work(next->donor->budget, false);
            pass_loan_on(next);
        } else if (LIKELY(!next->needs_care) || meter_start(next, nothing_between)) {
            run_after_work(next);
        }
    }
}

/* Most often one thread is due, and runs at once. */
ALWAYS_INLINE _Noreturn void take_alarm(void)
{
    struct timeouts *timeouts = &scheduler.timeouts;
    scheduler.alarm = TIME_NEVER;
    read_clock();

    struct due_step due;
    if (!READY_IS_CONSTANT_TIME ||
        UNLIKELY(!timeouts_find_due(timeouts, scheduler.ready.top, scheduler.now, &due))) {
        timeouts_alarm_rang(timeouts);
        /* Work that the alarm has interrupted needs a whole step, and so does work for a budget. */
        dispatch_with_care(!queue_first(&scheduler.stale) && ready_is_sorted() && !scheduler.has_budgets);
    }
    uint32_t level = due.first->level;
    if (without_lowest(timeouts->steps) || timeouts->heaps[level].size > 1 || meter.running) {
        if (UNLIKELY(meter.moves_refill)) {
            timeouts_alarm_rang(timeouts);
            dispatch_with_care(false);
        }
        scheduler.attention = LEVELS;
        breathe(); /* With any of these the rest needs a whole step. */
    }
    timeouts_take_due(timeouts, &due, scheduler.now);
    expire(due.first, true);

    struct link *next = *queue_level(&scheduler.ready, level);
    if (UNLIKELY(scheduler.ready.top != level || level <= scheduler.stale.top ||
                 timeouts_unexamined_from(timeouts, level) || thread_of(next)->needs_care))
        dispatch_with_care(false);
    if (UNLIKELY(meter.running))
        meter_stop_at(scheduler.now);
    run_after_work(thread_of(next));
}

static __attribute__((used)) _Noreturn void take_interrupt(uint32_t interrupt)
{
    TRACE(TRACE_TAKE, interrupt, 0);
    if (interrupt == INTERRUPT_ALARM)
        take_alarm();
    if (LIKELY(interrupt < INTERRUPT_ALARM))
        device_interrupt(interrupt);
    else if (interrupt >= INTERRUPT_BUS_ERROR)
        component_bus_error(interrupt - INTERRUPT_BUS_ERROR);
    dispatch(false);
}

ENTRY(sched_interrupt_entry, PROLOGUE_NONE, take_interrupt)
