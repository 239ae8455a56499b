/* The process manager, as the kernel calls it. */
#ifndef PROCMGR_FAULTS_H
#define PROCMGR_FAULTS_H

#include <stdint.h>

/* On the thread that faulted; the caller is the domain in which it did. `cause` is an enum fault_cause. */
int procmgr_fault(uint32_t cause, uint32_t address);

#endif
