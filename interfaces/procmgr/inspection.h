/* The process manager, as a component with `may_inspect` may call it. */
#ifndef PROCMGR_INSPECTION_H
#define PROCMGR_INSPECTION_H

#include <patina.h>

struct procmgr_history {
    int status;
    uint32_t restarts, faults;
};

/* Gives a patina_component_state_t. */
int procmgr_inspect(uint32_t domain, PATINA_OUT struct procmgr_history *history);
int procmgr_inspect_fault(uint32_t domain, uint32_t age, PATINA_OUT patina_fault_info_t *fault);

#endif
