/* When the system ends, and with what status. */
#include "manager.h"

struct system the_system;

bool system_ends_with(const struct process *process, bool faulted)
{
    const struct process_plan *plan = plan_of(process);
    if (the_system.is_ending)
        return false;
    bool halts = faulted && plan->on_fault >= ON_FAULT_HALT;
#ifdef WITH_RESETS
    the_system.halted_by = halts ? process : NULL;
#endif
    if (halts || domain_of(process) == procmgr_plan.exit_with) {
        the_system.status = process->status;
        the_system.is_ending = true;
    } else if (!procmgr_plan.exit_with && is_boot_main(plan)) {
        the_system.status = the_system.status ? the_system.status : process->status;
        the_system.is_ending = --the_system.mains_left == 0;
    }
    return the_system.is_ending;
}

void system_attend(void) { sched_keeper_wake(OWN_DOMAIN); }

void system_finish(void)
{
    WRITE_ONCE(the_system.may_finish, true);
    system_attend();
}
