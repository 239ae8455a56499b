/* The scheduler, as a component with `may_inspect` may call it. `place` counts among a domain's threads. */
#ifndef SCHED_INSPECTION_H
#define SCHED_INSPECTION_H

#include <patina.h>

/* Gives the high word of the nanoseconds that the domain has paid for. */
int sched_inspect_time(uint32_t domain, PATINA_OUT uint32_t *low);
/* Gives a patina_thread_state_t. */
int sched_inspect_thread(uint32_t domain, uint32_t place, PATINA_OUT uint32_t *priority);
/* Gives how many of a few bytes, at that offset from the bottom of its stack, have never been used. */
int sched_inspect_stack(uint32_t domain, uint32_t place, uint32_t offset, PATINA_OUT uint32_t *size);

#endif
