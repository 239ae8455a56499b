/* What must hold whenever the scheduler runs a thread, or idles. */
#ifndef VERDICT_H
#define VERDICT_H

#include "control_calls.h"
#include "payers.h"

/* A thread runs on its own account, unless a waiter lends it more. Choice: which of the most urgent waiters.
 */
static bool has_rightful_donor(const struct model_thread *thread, uint32_t top_lenders)
{
    bool is_own = own_priority(thread) == thread->priority;
    if (!top_lenders)
        return donor_of(thread) == thread;
    EACH (lender, threads) {
        const struct model_thread *origin = donor_of(lender);
        if (top_lenders & bit_of(lender) &&
            donor_of(thread) == (is_own && own_rank(thread) <= own_rank(origin) ? thread : origin))
            return true;
    }
    return false;
}

/* Choice: below the runner's priority, changes may still be on their way. */
static void check_standings(uint32_t level)
{
    uint32_t top_lenders[THREADS] = {0}, unsettled = real->chores.top;
    CHECK(level ? unsettled < level : !queue_first(&real->chores));
    EACH (thread, threads) {
        const struct model_thread *owner = owner_awaited_by(thread);
        if (owner && owner->priority == thread->priority)
            top_lenders[index_of(owner)] |= bit_of(thread);
    }
    EACH (thread, threads) {
        if (!lives(thread) || (thread->priority <= unsettled && real_of(thread)->priority <= unsettled))
            continue;
        CHECK(real_of(thread)->priority == thread->priority);
        CHECK(has_rightful_donor(thread, top_lenders[index_of(thread)]));
        CHECK(rank_in_force(thread) == own_rank(donor_of(thread)));
    }
}

static bool alarm_covers(ticks_t time) { return kernel.alarm <= time || kernel.alarm <= kernel.now; }

/* No wake-up is lost or late. */
static void check_wait(const struct model_thread *thread)
{
    const struct point *point = thread->awaited;
    CHECK(!point || (!point->is_draining && !point->owner_has_ended));
    CHECK(thread->deadline > kernel.last_ring && alarm_covers(thread->deadline));
}

/* Choice: an equal of the runner may be left until another thread of its budget has had its turn. */
static void check_throttled(const struct model_thread *thread, uint32_t level)
{
    const struct model_budget *budget = &budgets[own_budget(thread) - real_budgets];
    if (own_budget(thread)->scout && thread->base_priority == level)
        return;
    bool has_time = budget->left > meter.toll && !budget->has_run_out;
    CHECK(alarm_covers(has_time ? kernel.now + meter.toll : budget->period_end));
}

/* `next` is null for idling. */
static void check_nothing_is_more_urgent(const struct model_thread *next)
{
    uint32_t level = next ? next->priority : 0;
    EACH (thread, threads) {
        if (thread->state == THREAD_WAITING && thread->priority >= level)
            check_wait(thread);
        if (thread->is_throttled && thread->base_priority >= level)
            check_throttled(thread, level);
        if (thread->state == THREAD_READY)
            CHECK(thread->priority <= level && !thread->is_arriving);
        if (thread->holds_back && thread != next && lives(thread))
            CHECK(thread->state == THREAD_READY && real_of(thread)->has_bars);
    }
    CHECK(!next || leads_its_level(next));
}

/* The donor pays, has time left, and is stopped when that is used. */
static void check_payer_of(const struct model_thread *next)
{
    const struct model_thread *donor = donor_of(next);
    CHECK(meter.payer.budget == own_budget(donor));
    CHECK(slice_holder(meter.payer.slice) == (donor->slice ? donor : NULL));
    CHECK(!donor->slice || alarm_covers(meter.slice_end));
    if (meter.payer.budget) {
        int64_t left = budgets[meter.payer.budget - real_budgets].left;
        ticks_t end = meter.since + (ticks_t)left;
        /* Choice: a budget that has only just run out may be left to its alarm. */
        CHECK(alarm_covers(end) && (left > 0 || end > kernel.last_ring + meter.toll));
    }
}

static void check_choice(const struct model_thread *next)
{
    work_out_priorities();
    CHECK(!next || (next->state == THREAD_READY && next->priority > 0));
    check_standings(next ? next->priority : 0);
    check_nothing_is_more_urgent(next);
    if (next) {
        check_payer_of(next);
        CHECK(!bars_a_domain(next));
    } else {
        CHECK(!meter.payer.budget);
    }
}

#endif
