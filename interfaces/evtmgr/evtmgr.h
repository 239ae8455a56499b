/* The event manager, as any component may call it. Calls that make an object give its id. A handler's
 * holder waits with sched_collect(). */
#ifndef EVTMGR_H
#define EVTMGR_H

#include <stdint.h>

int evtmgr_handler_create(void);
int evtmgr_handler_delete(uint32_t handler);
int evtmgr_add(uint32_t handler, uint32_t source, uint32_t tag);
int evtmgr_remove(uint32_t handler, uint32_t source);

/* Its holder triggers a signal with sched_fire(). */
int evtmgr_signal_create(void);
int evtmgr_signal_destroy(uint32_t signal);

#endif
