/* The timer manager, as evtmgr may call it. It keeps the timers of each event handler in order. */
#ifndef TIMERMGR_SCHEDULES_H
#define TIMERMGR_SCHEDULES_H

#include <patina.h>

/* The timer must belong to the same component as the handler. */
int timermgr_join(uint32_t handler, uint32_t timer, uint32_t tag);
int timermgr_leave(uint32_t handler, uint32_t timer);
int timermgr_forget(uint32_t handler);
/* When its first timer is due; PATINA_FOREVER if none will be. */
int timermgr_next(uint32_t handler, PATINA_OUT uint64_t *due);
/* The notice of its first timer; -EAGAIN if that is not due. */
int timermgr_collect(uint32_t handler, PATINA_OUT patina_notice_t *notice);

#endif
