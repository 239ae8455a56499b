/* The timer manager, as any component may call it. */
#ifndef TIMERMGR_H
#define TIMERMGR_H

#include <patina.h>

/* Gives the id. */
int timermgr_create(void);
int timermgr_free(uint32_t timer);
/* Starting it for PATINA_FOREVER cancels it. */
int timermgr_start_once(uint32_t timer, uint64_t at);
int timermgr_start_periodic(uint32_t timer, uint64_t first, uint64_t period);

/* When the event handler's first timer is due; PATINA_FOREVER if none will be. */
int timermgr_next(uint32_t handler, PATINA_OUT uint64_t *due);
/* The notice of its first timer; -EAGAIN if that is not due. */
int timermgr_collect(uint32_t handler, PATINA_OUT patina_notice_t *notice);

#endif
