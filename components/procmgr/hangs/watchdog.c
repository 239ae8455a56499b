/* Each component with a watchdog has a warden: a guard that sleeps until the watchdog is due. At the top it
 * only closes the domain. It makes the report at the component's own priority, and on its budget. */
#include "hangs.h"

static enum ending end_by_miss(struct process *process)
{
    lock(&process_lock);
    enum ending ending = end_by_hang(process);
    if (ending != ENDING_NOT_OURS) {
        hang_of(process)->misses++;
        hang_of(process)->is_reporting = true;
    }
    unlock(&process_lock);
    return ending;
}

static void report_miss(struct process *process, enum ending ending)
{
    if (ending == ENDING_OF_SYSTEM)
        sched_guard_descend(OWN_DOMAIN, PATINA_PRIORITY_MAX);
    else
        sched_guard_descend(domain_of(process), hang_plan_of(process)->ceiling);
    stands_capture(process);
    sched_cancel_waits(domain_of(process));
    stands_print(process);

    sched_guard_rise(); /* before the next run can begin */
    lock(&process_lock);
    hang_of(process)->is_reporting = false;
    patina_blockpoint_wake_all(&process->changed);
    unlock(&process_lock);
    if (ending == ENDING_OF_SYSTEM)
        system_finish();
}

void ward(struct process *process)
{
    for (;;) {
        enum ending ending =
            sched_watchdog_wait(domain_of(process)) == 1 ? end_by_miss(process) : ENDING_NOT_OURS;
        if (ending != ENDING_NOT_OURS)
            report_miss(process, ending);
    }
}
