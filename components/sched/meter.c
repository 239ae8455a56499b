/* Slices and budgets. A thread with neither costs no reading of the clock.
 *
 * A thread whose budget is spent is throttled when it would next run: its own priority counts as 0,
 * so it can still run on what others lend it. The scheduler's work for a budget is charged to that
 * budget, so a component gains nothing from having many threads. */
#include "scheduler.h"

struct meter meter;

static void renew_period(struct budget *budget)
{
    uint64_t now = scheduler.now;
    if (now < budget->period_end)
        return;
    budget->period_end += budget->period;
    budget->left = (budget->left < 0 ? budget->left : 0) + (int64_t)budget->size;
    if (budget->period_end <= now) {
        /* Unused for a whole period. Starting anew saves a division. */
        budget->period_end = now + budget->period;
        budget->left = (int64_t)budget->size;
    }
}

/* One heap operation towards filing the refill of the budget that the scheduler works for. */
OUT_OF_LINE void meter_move_refill(void)
{
    struct budget *budget = meter.budget;
    if (timeout_is_filed(&budget->refill.timeout)) {
        alarm_unfile(&budget->refill);
        return;
    }
    meter.moves_refill = false;
    budget->refill.refills = true;
    if (queue_first(&budget->throttled))
        alarm_file(&budget->refill, budget->left > 0 ? scheduler.now : budget->period_end,
                   ++scheduler.tickets, budget->throttled.top);
}

static void throttle(struct thread *thread)
{
    struct budget *budget = thread->budget;
    meter_charge_work(budget, true);
    if (!thread->throttled) {
        bool raises_top = thread->base_priority > budget->throttled.top;
        thread->throttled = true;
        queue_append(&budget->throttled, &thread->throttle_link, thread->base_priority);
        meter.moves_refill = raises_top || !timeout_is_filed(&budget->refill.timeout);
    }
    inherit(thread);
}

/* The caller sees to its priority. The refill may stay filed for nobody, which does no harm. */
void unthrottle(struct thread *thread)
{
    if (thread->throttled)
        queue_remove(&thread->budget->throttled, &thread->throttle_link, thread->base_priority);
    thread->throttled = false;
}

/* Its refill is due. Lets one thread go, and is due again for the next. */
OUT_OF_LINE void budget_refill(struct budget *budget, bool now_is_fresh)
{
    meter_charge_work(budget, now_is_fresh);
    renew_period(budget);
    struct link *first = queue_first(&budget->throttled);
    if (first && budget->left > 0) {
        struct thread *thread = CONTAINER_OF(first, struct thread, throttle_link);
        unthrottle(thread);
        thread->goes_back = true;
        mark_stale(thread);
    }
    const struct timeout *refill = &budget->refill.timeout;
    meter.moves_refill =
        !timeout_is_filed(refill) || budget->left <= 0 || refill->level != budget->throttled.top;
}

OUT_OF_LINE void meter_stop_at(uint64_t time)
{
    uint64_t used = time - meter.since;
    struct thread *payer = meter.payer;
    if (meter.budget)
        meter.budget->left -= (int64_t)used;
    /* A payer that has yielded, or been woken, in the meantime has a fresh slice. */
    if (payer && payer->slice_left > used) {
        payer->slice_left -= used;
    } else if (payer && payer->slice_left > 0) {
        payer->slice_left = 0;
        if (meter.runner->state == THREAD_READY)
            ready_move_back(meter.runner);
    }
    meter.running = false;
}

OUT_OF_LINE void meter_charge_work(struct budget *budget, bool now_is_fresh)
{
    if (meter.running && meter.budget == budget)
        return;
    if (!now_is_fresh)
        read_clock();
    if (meter.running)
        meter_stop_at(scheduler.now);
    meter.running = true;
    meter.runner = meter.payer = NULL;
    meter.budget = budget;
    meter.since = scheduler.now;
}

/* The meter is stopped. If it has only just been, it goes on from that instant, or a thread could gain
 * the time in between with every call. False if the thread cannot run after all. */
OUT_OF_LINE bool meter_start(struct thread *runner, bool just_stopped)
{
    struct thread *payer = runner->donor;
    struct budget *budget = payer->budget;
    uint64_t now = just_stopped ? scheduler.now : read_clock(), allowed = TIME_NEVER - now;
    if (budget) {
        renew_period(budget);
        if (budget->left <= 0) {
            throttle(payer);
            return false;
        }
        uint64_t left = (uint64_t)budget->left;
        allowed = left < budget->period_end - now ? left : budget->period_end - now;
    }
    if (payer->slice_left == 0)
        payer->slice_left = payer->slice;
    if (payer->slice_left > 0 && payer->slice_left < allowed)
        allowed = payer->slice_left;
    meter = (struct meter){true, false, runner, payer, budget, now, now + allowed};
    return true;
}
