/* Guards, and the watchdogs and stopwatches that they wait for. See guards.h. */
#include "../cycles.h"
#include "../life.h"
#include "stopwatch.h"
#include <sched/guards.h>
#include <sched/watchdog.h>

/* A tab is a budget that is never refilled, and far larger than any work between two bills. */
#define TAB_TICKS (1 << 30)

static struct thread *planned_thread(uint32_t index)
{
    require(index < sched_plan.thread_count);
    return handle_at(&sched_plan.threads, index);
}

static struct budget *tab_of(const struct thread *guard)
{
    uint32_t index = guard->handle.id & sched_plan.threads.mask;
    require(index >= sched_hangs_plan.first_guard);
    return &sched_hangs_plan.tabs[index - sched_hangs_plan.first_guard];
}

static struct budget *budget_of(uint32_t domain)
{
    require(domain < sched_plan.domain_count);
    return plan_of(domain)->budget;
}

static struct watchdog *watchdog_of(uint32_t domain)
{
    require(domain < sched_plan.domain_count);
    return sched_hangs_plan.watchdogs[domain];
}

int sched_guard_appoint(uint32_t index)
{
    struct thread *thread = planned_thread(index);
    thread->guard = GUARD_AT_TOP;
    if (thread == scheduler.current) {
        rank_again(thread);
        reconsider(thread);
        return 0;
    }
    require(index >= sched_hangs_plan.first_guard);
    struct budget *tab = &sched_hangs_plan.tabs[index - sched_hangs_plan.first_guard];
    tab->left = TAB_TICKS;
    tab->period_end = NEVER;
    thread->own_payer->budget = tab;
    return 0;
}

int sched_guard_bill(uint32_t domain)
{
    struct budget *tab = tab_of(scheduler.current), *budget = budget_of(domain);
    if (budget) {
        budget_has_time(budget, timing.now); /* What is left of an earlier period pays for nothing. */
        budget->left -= TAB_TICKS - tab->left;
    }
    tab->left = TAB_TICKS;
    return 0;
}

static void take_post(enum guard guard, uint32_t priority, struct budget *budget)
{
    struct thread *self = scheduler.current;
    self->guard = guard;
    self->base_priority = (uint8_t)priority;
    self->own_payer->budget = budget;
    rank_again(self);
    chore_post(self);
    end_step();
}

int sched_guard_descend(uint32_t domain, uint32_t priority)
{
    require(priority >= PATINA_PRIORITY_MIN && priority <= PATINA_PRIORITY_MAX);
    take_post(GUARD_DESCENDED, priority < LEVELS ? priority : LEVELS - 1, budget_of(domain));
    return 0;
}

int sched_guard_rise(void)
{
    struct thread *self = scheduler.current;
    if (is_throttled(self)) { /* It runs on a loan. The release may be interrupted. */
        call_again();
        release(self, own_payer(self).budget, false);
        self->back_below = 0;
    }
    take_post(GUARD_AT_TOP, LEVELS - 1, tab_of(self));
    return 0;
}

int sched_watchdog_start(uint32_t domain)
{
    struct watchdog *watchdog = watchdog_of(domain);
    if (watchdog)
        watchdog_start(watchdog, read_clock());
    return 0;
}

/* Of a component without a main. A slot has a main's stack, and room for threads, whatever its code. */
static bool makes_threads(uint32_t domain)
{
#ifdef WITH_UPDATES
    if (plan_of(domain)->main_stack)
        return component_in(domain)->live_threads > 0;
#endif
    return plan_of(domain)->thread_count > 0;
}

int sched_watchdog_start_with_main(uint32_t domain)
{
    struct watchdog *watchdog = watchdog_of(domain);
    struct thread *main = component_in(domain)->main;
    if (!watchdog || !main)
        return makes_threads(domain) ? sched_watchdog_start(domain) : 0;
    watchdog->main = main;
    main->care |= CARE_STOPWATCH;
    return 0;
}

int sched_watchdog_stop(uint32_t domain)
{
    struct watchdog *watchdog = watchdog_of(domain);
    if (watchdog) {
        watchdog->main = NULL;
        watchdog->due = 0;
    }
    return 0;
}

/* It moves no time-out. The guard wakes at the old time, and waits again. */
int sched_watchdog_feed(void)
{
    struct watchdog *watchdog = watchdog_of(caller_domain());
    if (watchdog && watchdog->due)
        watchdog->due = read_clock() + watchdog->length;
    return watchdog ? 0 : -EPERM;
}

int sched_watchdog_wait(uint32_t domain)
{
    struct watchdog *watchdog = watchdog_of(domain);
    sched_guard_bill(domain);
    if (watchdog->due && has_passed(watchdog->due)) {
        watchdog->due = 0;
        return 1;
    }
    take_ticket();
    return wait_begin((struct wait){&watchdog->bell, .deadline = watchdog->due ?: NEVER});
}

int sched_sentry_alert(uint32_t domain)
{
    require(domain < sched_plan.domain_count);
    sentry_alert(domain);
    return 0;
}

int sched_sentry_wait(uint64_t deadline, uint32_t *is_alert)
{
    uint32_t domain = sentry.last_alert, payer = sentry.last_ring;
    if (!domain && !payer)
        return wait_plainly(&sentry.bell, deadline);
    *is_alert = domain;
    sentry.last_ring = 0;
    sentry.last_alert = sched_hangs_plan.alerts[domain].next;
    sched_hangs_plan.alerts[domain].is_raised = false;
    return (int)(domain ?: payer);
}

int sched_stopwatch_set(uint32_t index, uint32_t nanoseconds, uint32_t payer)
{
    struct thread *thread = planned_thread(index);
    ticks_t limit = thread->stopwatch.count + ticks_of(nanoseconds);
    if (!(thread->care & CARE_STOPWATCH) || limit < thread->stopwatch.limit) {
        thread->stopwatch.limit = limit;
        thread->stopwatch.payer = (uint8_t)payer;
    }
    if (thread->state == THREAD_WAITING)
        cancel_appointment(thread); /* The kernel would run it unseen. */
    thread->care |= CARE_STOPWATCH;
    *thread->payer = payer_for(thread, thread->donor);
    return 0;
}

/* These are the two waits that a kill does not end. */
static bool awaits_lock(const struct thread *thread)
{
    const struct thread *owner = awaited_owner(thread);
    bool is_held_back = owner && owner->holds_back && thread->awaited == &owner->departed;
    return is_held_back || (thread->wait_flags & SCHED_WAITS_FOR_MUTEX);
}

int sched_stopwatch_read(uint32_t index, uint32_t *nanoseconds)
{
    const struct thread *thread = planned_thread(index);
    *nanoseconds = (uint32_t)clock_nanoseconds(&sched_plan.clock, thread->stopwatch.count);
    if (!thread_is_alive(thread))
        return 0;
    int state = thread->evicted_from == DOMAIN_LIMIT ? STOPWATCH_IS_KILLED : 0;
    if (thread->state == THREAD_WAITING)
        return state | (awaits_lock(thread) ? STOPWATCH_AWAITS_LOCK : 0);
    return state | (thread->stops & STOP_SUSPENDED ? 0 : STOPWATCH_CAN_RUN);
}

int sched_awaited_owner(uint32_t index, uint32_t *wait)
{
    const struct thread *thread = planned_thread(index), *owner = awaited_owner(thread);
    *wait = (uint32_t)thread->ticket;
    return owner ? (int)(owner->handle.id & sched_plan.threads.mask) : -ESRCH;
}

int sched_wait_expiry(uint32_t index, uint32_t wait, uint32_t *nanoseconds)
{
    const struct thread *thread = planned_thread(index);
    if ((uint32_t)thread->ticket != wait || !(thread->wait_flags & WAIT_IS_OVERDUE))
        return 0;
    *nanoseconds = (uint32_t)clock_nanoseconds(&sched_plan.clock, thread->deadline);
    return 1;
}
