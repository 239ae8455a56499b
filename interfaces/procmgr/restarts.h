/* The process manager, as a component with `may_restart` may call it. */
#ifndef PROCMGR_RESTARTS_H
#define PROCMGR_RESTARTS_H

#include <stdint.h>

int procmgr_restart(uint32_t domain);

#endif
