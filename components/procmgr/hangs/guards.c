/* Starts the guards. The sentry enforces servers' grace, and feeds the chip's watchdog. */
#include "hangs.h"

static uint32_t launch(uint32_t thread)
{
    sched_guard_appoint(thread);
    return (uint32_t)sched_launch(thread);
}

void guards_launch(void)
{
    sched_guard_appoint(procmgr_plan.system_thread);
    if (procmgr_hangs_plan.sentry)
        launch(procmgr_hangs_plan.sentry);
    for (uint32_t domain = DOMAIN_FIRST_APPLICATION; domain < procmgr_plan.domain_count; domain++) {
        const struct process *process = process_at(domain);
        if (hang_plan_of(process)->warden)
            hang_of(process)->warden = launch(hang_plan_of(process)->warden);
    }
}

static _Noreturn void stand_sentry(void)
{
    struct next_review next = {PATINA_FOREVER, 0};
    for (uint64_t next_meal = 0;;) {
        uint32_t is_alert = 0;
        int news = sched_sentry_wait(next.time < next_meal ? next.time : next_meal, &is_alert);
        uint64_t now = clock_now();
        if (news > 0 && is_alert)
            grace_enrol(process_at((uint32_t)news));
        if (news > 0 || now >= next.time) {
            uint32_t payer = news > 0 ? (uint32_t)news : next.payer;
            next = grace_review(now);
            sched_guard_bill(payer);
        }
        if (now >= next_meal) {
            next_meal = chip_watchdog_feed(now);
            sched_guard_bill(OWN_DOMAIN);
        }
    }
}

void guard_begin(uint32_t thread)
{
    if (thread == procmgr_hangs_plan.sentry)
        stand_sentry();
    for (uint32_t domain = DOMAIN_FIRST_APPLICATION; domain < procmgr_plan.domain_count; domain++) {
        if (procmgr_hangs_plan.plans[domain].warden == thread)
            ward(process_at(domain));
    }
}
