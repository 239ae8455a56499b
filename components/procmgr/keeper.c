/* Each application has a keeper: a thread of procmgr, at the component's priority and on its budget, that
 * begins its runs and clears up after them. An exit, a kill and a fault all take this one path. */
#include "extensions.h"
#include <component/lifecycle.h>
#include <stubs/constructor.h>
#include <stubs/sources.h>

static enum phase phase_of(const struct process *process) { return READ_ONCE(process->phase); }

/* A fault that no thread raised: patina_init() gave this result, or else there was a bus error. */
static void fail_run(struct process *process, int init_result)
{
    enum ending ending = process_fault(process);
    if (ending == ENDING_NOT_OURS)
        return;
    report_without_thread(plan_of(process)->report, FAULT_ABORT, init_result);
    if (ending == ENDING_OF_SYSTEM)
        system_finish();
}

static void begin_run(struct process *process)
{
    uint32_t domain = domain_of(process);
    if (process->has_run)
        constructor_reset(domain);
    process->has_run = true;
    seal_sweep(process);
    sched_component_reset(domain | (slot_lacks_main(process) ? RESET_WITHOUT_MAIN : 0));

    lock(&process_lock);
    bool starting = process->phase == PHASE_STARTING;
    if (starting)
        process_set_state(process, DOMAIN_GATED);
    unlock(&process_lock);
    watchdog_start(process);
    int result = starting ? system_call4(plan_of(process)->init_slot, 0, 0, 0, 0).status : 0;
    watchdog_stop(process);
    if (starting && result == 0)
        result = seal_open(process);
    if (result != 0)
        fail_run(process, result);

    lock(&process_lock);
    if (process->phase == PHASE_STARTING) {
        process->phase = PHASE_RUNNING;
        process_set_state(process, DOMAIN_OPEN);
    }
    /* Until then, the system's thread will start it along with the others. */
    bool starts_main =
        process->phase == PHASE_RUNNING && (the_system.has_booted || !plan_of(process)->starts_at_boot);
    process->init_is_over = true;
    if (!the_system.has_booted)
        system_attend();
    patina_blockpoint_wake_all(&process->changed);
    unlock(&process_lock);
    if (starts_main)
        start_main(process);
}

static void await_end(struct process *process)
{
    while (phase_of(process) != PHASE_ENDING) {
        int status, news = sched_keeper_wait(domain_of(process), PATINA_FOREVER, &status);
        if (news == KEEPER_THREADS_ENDED)
            process_exit(process, status);
        else if (HAS(LATE_ABORTS) && news == KEEPER_BUS_ERROR)
            fail_run(process, 0);
    }
}

/* With `wait`, also sees them out, so that the next run can start them again. */
static void kill_children(const struct process *parent, bool wait)
{
    struct numbers children = children_of(plan_of(parent));
    for (uint32_t i = 0; i < children.count; i++) {
        struct process *child = process_at(children.each[i]);
        lock(&process_lock);
        if (child->handle->owner == domain_of(parent)) {
            child->is_orphan = true;
            process_kill(child);
            if (child->phase == PHASE_ENDED)
                process_release(child);
        }
        while (wait && child->handle->owner == domain_of(parent))
            process_await_change(child, child->keeper, PATINA_FOREVER);
        unlock(&process_lock);
        sched_cancel_waits(domain_of(child));
    }
}

static void see_out(uint32_t thread, uint32_t domain)
{
    while (sched_evict(thread, domain))
        sched_await_departure(thread, domain);
}

/* Gives the number that are still there. */
static uint32_t hurry_threads(const struct process *process)
{
    uint32_t domain = domain_of(process), lingering = 0;
    struct numbers threads = plan_of(process)->threads;
    for (uint32_t i = 0, unseen = 0; i < threads.count; i++) {
        uint32_t thread = threads.each[i]; /* in rising order */
        if (thread >= unseen)
            unseen = (uint32_t)sched_skip_outsiders(thread, domain);
        if (thread == unseen)
            lingering += (uint32_t)sched_evict(thread, domain);
    }
    return lingering;
}

void print_fault(struct process *process)
{
    hang_complete_report(process);
    see_out(process->reporter & procmgr_plan.thread_mask, domain_of(process));
    report_print(plan_of(process)->report, domain_of(process));
}

/* All are hurried before any is waited for: one may need a server's mutex that another holds. */
static void clear_threads(struct process *process)
{
    hang_complete_report(process);
    uint32_t lingering = hurry_threads(process);
    if (process->reporter) {
        print_fault(process);
        lock(&process_lock);
        patina_blockpoint_wake_all(&process->changed); /* The end of the system waits for the report. */
        unlock(&process_lock);
    }
    struct numbers threads = plan_of(process)->threads;
    for (uint32_t i = 0; lingering > 0 && i < threads.count; i++)
        see_out(threads.each[i], domain_of(process));
}

void retire(struct process *manager)
{
    hurry_threads(manager);
    print_fault(manager);
    WRITE_ONCE(manager->phase, PHASE_ENDED);
}

static void tell_of_end(const struct process *process, struct numbers slots, bool restarting)
{
    uint32_t flags = restarting ? ENDED_TO_RESTART : 0;
    for (uint32_t i = 0; i < slots.count; i++) {
        if (system_call4(slots.each[i], domain_of(process), flags, 0, 0).status != 0)
            flags |= ENDED_UNTIDILY;
    }
}

/* False if it was killed in the pause. */
static bool pause_and_restart(struct process *process)
{
    uint64_t deadline = clock_now() + plan_of(process)->restart_delay;
    while (READ_ONCE(process->restarts_next) && !slot_wants_run(process) &&
           sched_keeper_wait(domain_of(process), deadline, &(int){0}) >= 0) {
    }
    lock(&process_lock);
    bool restarts = process->restarts_next;
    if (restarts) {
        process->restarts_next = false;
        process->restarts++;
        process->restarts_in_run++;
        process->phase = PHASE_STARTING;
    }
    unlock(&process_lock);
    return restarts;
}

static void announce_end(struct process *process)
{
    lock(&process_lock);
    process_has_ended(process);
    unlock(&process_lock);
}

static void end_run(struct process *process)
{
    const struct process_plan *plan = plan_of(process);
    watchdog_stop(process);
    kill_children(process, false);
    clear_threads(process);
    kill_children(process, true);

    bool restarting = READ_ONCE(process->restarts_next);
    grace_cover_keeper(process, true);
    tell_of_end(process, plan->servers, restarting);
    grace_cover_keeper(process, false);
    tell_of_end(process, plan->managers, restarting);
    if (restarting && pause_and_restart(process))
        return;
    if (restarting)
        tell_of_end(process, plan->managers, false);
    announce_end(process);
}

void keep(struct process *process)
{
    for (;;) {
        while (phase_of(process) == PHASE_IDLE || phase_of(process) == PHASE_ENDED) {
            slot_attend(process);
            sched_keeper_wait(domain_of(process), PATINA_FOREVER, &(int){0});
        }
        if (!slot_prepare(process))
            continue;
        begin_run(process);
        await_end(process);
        end_run(process);
    }
}
