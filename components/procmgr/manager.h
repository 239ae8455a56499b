/* Inside procmgr. Each file calls only those above it here. */
#ifndef PROCMGR_MANAGER_H
#define PROCMGR_MANAGER_H

#include "plan.h"
#include <blockpoint/lock.h>
#include <stubs/control.h>

extern struct lock process_lock;

static inline struct process *process_at(uint32_t domain)
{
    return handle_at(&procmgr_plan.processes, domain - DOMAIN_FIRST_PROCESS);
}
static inline uint32_t index_of(const struct process *process)
{
    return (uint32_t)(process - (const struct process *)procmgr_plan.processes.entries);
}
static inline uint32_t domain_of(const struct process *process)
{
    return index_of(process) + DOMAIN_FIRST_PROCESS;
}
static inline const char *name_of(const struct process *process)
{
    return procmgr_plan.names[domain_of(process)];
}
static inline const struct process_plan *plan_of(const struct process *process)
{
    return &procmgr_plan.plans[index_of(process)];
}
static inline struct numbers children_of(const struct process_plan *plan)
{
    return HAS(CHILDREN) ? *plan->children : (struct numbers){0};
}
static inline bool is_boot_main(const struct process_plan *plan)
{
    return plan->starts_at_boot && plan->has_main;
}

/* outcome.c */
extern struct system {
    bool has_booted, is_ending, may_finish;
    uint32_t mains_left;
    int status;
#ifdef WITH_RESETS
    const struct process *halted_by; /* if its fault is what ends the system */
#endif
} the_system;
/* With the lock held: a process has ended for good. True if the system ends with it. */
bool system_ends_with(const struct process *process, bool faulted);
/* Likewise: it runs again after all. */
static inline void system_awaits_again(const struct process *process)
{
    the_system.mains_left += is_boot_main(plan_of(process)) && !procmgr_plan.exit_with;
}
/* These two wake the system's own thread. */
void system_attend(void);
void system_finish(void);

/* process.c */
enum ending {
    ENDING_NOT_OURS, /* the run was over already */
    ENDING_OF_RUN,
    ENDING_OF_SYSTEM, /* the caller goes on to system_finish() */
};
enum end_cause { BY_EXIT, BY_KILL, BY_FAULT };
void stop_applications(void);
/* With the lock held. */
void process_start(struct process *process);
void process_set_state(const struct process *process, enum domain_state state);
enum ending process_end(struct process *process, int status, enum end_cause cause);
void process_kill(struct process *process);
void process_release(struct process *process);
void process_has_ended(struct process *process);
/* Releases the lock until `process` may have changed. The thread with the id `helper`, unless that is 0,
 * runs in the meantime. */
int process_await_change(struct process *process, uint32_t helper, uint64_t deadline);
/* Without the lock. */
void process_exit(struct process *process, int status);
enum ending process_fault(struct process *process);

/* keeper.c */
_Noreturn void keep(struct process *process);
/* Waits until the thread that faulted has left, which completes the report. */
void print_fault(struct process *process);
/* All that there is to do after a manager's fault. It waits for no other manager. */
void retire(struct process *manager);

#endif
