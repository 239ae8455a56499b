/* The system's own thread. It boots, clears up after a manager's fault, and ends the system. Each of
 * those happens once, so nobody can keep it busy. It also times trials, each of which takes a signed update.
 */
#include "extensions.h"
#include <stubs/reports.h>
#include <text/text.h>

/* The thread that faulted may still be taking the report, or the keeper printing it. */
static void print_last_report(struct process *process)
{
    lock(&process_lock);
    bool has_faulted = process->phase == PHASE_ENDING && process->reporter;
    unlock(&process_lock);
    if (!has_faulted)
        return;
    print_fault(process);
    lock(&process_lock);
    while (plan_of(process)->report->state == REPORT_PRINTING)
        process_await_change(process, process->keeper, PATINA_FOREVER);
    unlock(&process_lock);
}

static OUT_OF_LINE _Noreturn void power_off(void)
{
    struct text *line = console_finish_line_in_slot();
    line->length = 0;
    text_add(line, TEXT_SYSTEM_ENDED);
    text_add_decimal(line, the_system.status);
    console_finish(NULL);
    system_call4(SLOT_POWER, POWER_OFF, (uint32_t)the_system.status, 0, 0);
    raise_abort();
}

static void attend_once(void)
{
    sched_keeper_wait(OWN_DOMAIN, trials_review(), &(int){0});
    if (READ_ONCE(the_system.is_ending)) {
        stop_applications();
        chip_watchdog_allow_for_end();
    }
    for (uint32_t domain = DOMAIN_FIRST_PROCESS; domain < DOMAIN_FIRST_APPLICATION; domain++) {
        if (READ_ONCE(process_at(domain)->phase) == PHASE_ENDING)
            retire(process_at(domain));
    }
    if (!READ_ONCE(the_system.may_finish))
        return;
    for (uint32_t domain = DOMAIN_FIRST_PROCESS; domain < procmgr_plan.domain_count; domain++)
        print_last_report(process_at(domain));
    reboot_if_due();
    power_off();
}

static void start_system_parts(void)
{
    for (int i = 0; i < 3; i++) /* the last with warm caches */
        sched_time_crossing();
    lock_init(&process_lock);
    for (uint32_t i = 0; i < procmgr_plan.manager_inits.count; i++)
        require(system_call4(procmgr_plan.manager_inits.each[i], 0, 0, 0, 0).status == 0);
    sched_launch(procmgr_plan.console_thread);
    last_reset_announce();
    guards_launch();

    for (uint32_t domain = DOMAIN_FIRST_PROCESS; domain < procmgr_plan.domain_count; domain++) {
        struct process *process = process_at(domain);
        if (plan_of(process)->is_manager)
            process->phase = PHASE_RUNNING;
        if (domain < DOMAIN_FIRST_APPLICATION)
            continue;
        require(patina_blockpoint_create(&process->changed) == 0);
        process_set_state(process, DOMAIN_GATED);
        process->keeper = (uint32_t)sched_launch(plan_of(process)->keeper);
        the_system.mains_left += is_boot_main(plan_of(process));
    }
}

/* At the top priority, so no main runs until all are ready. Servers have the lower numbers. */
static void boot(void)
{
    start_system_parts();
    lock(&process_lock);
    bool nothing_to_wait_for = the_system.mains_left == 0 && !procmgr_plan.exit_with;
    for (uint32_t domain = DOMAIN_FIRST_APPLICATION; domain < procmgr_plan.domain_count; domain++) {
        struct process *process = process_at(domain);
        if (!plan_of(process)->starts_at_boot)
            continue;
        if (process->phase == PHASE_IDLE)
            process_start(process);
        while (!process->init_is_over) {
            unlock(&process_lock);
            attend_once();
            lock(&process_lock);
        }
    }

    the_system.has_booted = true;
    for (uint32_t i = 0; i < procmgr_plan.script_order.count; i++) {
        const struct process *process = process_at(procmgr_plan.script_order.each[i]);
        if (plan_of(process)->starts_at_boot && process->phase == PHASE_RUNNING)
            start_main(process);
    }
    bool ends = nothing_to_wait_for && !the_system.is_ending;
    the_system.is_ending |= ends;
    unlock(&process_lock);
    if (ends)
        system_finish();
}

static __attribute__((used)) _Noreturn void thread_begin(void)
{
    uint32_t index = own_thread_id() & procmgr_plan.thread_mask, domain = DOMAIN_FIRST_APPLICATION;
    if (index == procmgr_plan.system_thread) {
        boot();
        for (;;)
            attend_once();
    }
    guard_begin(index);
    while (plan_of(process_at(domain))->keeper != index)
        domain++;
    keep(process_at(domain));
}

ENTRY(patina_runtime_thread_entry, PROLOGUE_MANAGER, thread_begin)
