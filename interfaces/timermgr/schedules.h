/* The timer manager, as evtmgr may call it. It keeps the timers of each event handler in order. */
#ifndef TIMERMGR_SCHEDULES_H
#define TIMERMGR_SCHEDULES_H

#include <stdint.h>

/* The timer must belong to the same component as the handler. */
int timermgr_join(uint32_t handler, uint32_t timer, uint32_t tag);
int timermgr_leave(uint32_t handler, uint32_t timer);
int timermgr_forget(uint32_t handler);

#endif
