/* Restarts on request. The keeper does the work, as after a fault. */
#include "../manager.h"
#include "plan.h"
#include <handle/neighbours.h>
#include <procmgr/restarts.h>

static void end_to_restart(struct process *process)
{
    process->is_asked_to_restart = true;
    process_end(process, PATINA_STATUS_KILLED, BY_KILL);
    process->is_asked_to_restart = false;
    process->restarts_in_run = UINT32_MAX; /* The keeper counts this one, and `max_restarts` begins afresh. */
}

static void start_again(struct process *process)
{
    system_awaits_again(process);
    process->restarts++;
    process_start(process);
}

static int restart(struct process *process)
{
    enum phase phase = process->phase;
    if (the_system.is_ending || !the_system.has_booted)
        return -EBUSY;
    if (phase == PHASE_STARTING || phase == PHASE_RUNNING)
        end_to_restart(process);
    else if (phase == PHASE_ENDING)
        return process->restarts_next ? 0 : -EBUSY;
    else if (plan_of(process)->starts_at_boot)
        start_again(process);
    else
        return -ESRCH; /* Only its starter has its argument, and could join it. */
    return 0;
}

int procmgr_restart(uint32_t domain)
{
    uint32_t count = procmgr_plan.domain_count;
    if (domain >= count || !are_related(procmgr_restarts_plan.allowed, count, caller_domain(), domain))
        return -EPERM;
    lock(&process_lock);
    int error = restart(process_at(domain));
    unlock(&process_lock);
    sched_cancel_waits(domain);
    return error;
}
