#ifndef PROCMGR_INSPECTION_PLAN_H
#define PROCMGR_INSPECTION_PLAN_H

#include <console/line.h>
#include <patina.h>
#include <profile.h>

/* Each application has its own, so that one that keeps faulting hides no other's. Guarded by process_lock. */
struct fault_history {
    uint32_t count;
    patina_fault_info_t latest[FAULTS_KEPT]; /* in a ring */
};

struct procmgr_inspection_plan {
    struct fault_history *histories; /* by domain, from the first application's */
};

extern const struct procmgr_inspection_plan procmgr_inspection_plan;

/* Without the lock. `line` is the first of the report, which has the cause after its second colon. */
void remember_fault(uint32_t domain, const struct text *line, uintptr_t pc);

#endif
