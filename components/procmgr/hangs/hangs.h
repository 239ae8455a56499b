/* Inside procmgr's guard against hangs. docs/architecture.md describes its threads. */
#ifndef PROCMGR_HANGS_H
#define PROCMGR_HANGS_H

#include "../extensions.h"
#include "plan.h"

static inline struct hang *hang_of(const struct process *process)
{
    return &procmgr_hangs_plan.hangs[domain_of(process)];
}
static inline const struct hang_plan *hang_plan_of(const struct process *process)
{
    return &procmgr_hangs_plan.plans[domain_of(process)];
}
/* Of the capability by which the kernel shows that thread. */
static inline uint32_t slot_of_thread(uint32_t thread)
{
    return procmgr_hangs_plan.first_thread_slot + thread;
}
static inline bool is_in(uint32_t thread, uint32_t domain)
{
    return (uint32_t)sched_skip_outsiders(thread, domain) == thread;
}

/* With the lock held. Once the system is ending no component can run, so none counts as hung. */
static inline enum ending end_by_hang(struct process *process)
{
    if (the_system.is_ending)
        return ENDING_NOT_OURS;
    enum ending ending = process_end(process, PATINA_STATUS_FAULTED, BY_FAULT);
    if (ending != ENDING_NOT_OURS)
        TRACE(TRACE_HANG, domain_of(process), 0);
    return ending;
}

/* stands.c */
void stands_capture(struct process *process);
void stands_print(const struct process *process);

/* watchdog.c */
_Noreturn void ward(struct process *process);

/* grace.c */
struct next_review {
    uint64_t time; /* unless a stopwatch rings before */
    uint32_t payer;
};
void grace_enrol(struct process *client);
struct next_review grace_review(uint64_t now);

#endif
