/* The timer manager, as any component may call it. */
#ifndef TIMERMGR_H
#define TIMERMGR_H

#include <stdint.h>

/* Gives the id. */
int timermgr_create(void);
int timermgr_free(uint32_t timer);
/* Starting it for PATINA_FOREVER cancels it. */
int timermgr_start_once(uint32_t timer, uint64_t at);
int timermgr_start_periodic(uint32_t timer, uint64_t first, uint64_t period);

#endif
