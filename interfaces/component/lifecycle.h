/* What procmgr calls in each component. */
#ifndef COMPONENT_LIFECYCLE_H
#define COMPONENT_LIFECYCLE_H

#include <stdint.h>

/* Before anything else in each run. */
int patina_runtime_init(void);
/* A client's run is over and its threads have left: drop what is held for it. `flags` are below. */
int patina_runtime_client_ended(uint32_t domain, uint32_t flags);

#define ENDED_TO_RESTART 1u
#define ENDED_UNTIDILY   2u /* A manager that should have dropped its part before has faulted. */

#endif
