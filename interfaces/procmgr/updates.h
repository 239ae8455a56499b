/* The process manager, as a slot, its updaters and its writer may call it. */
#ifndef PROCMGR_UPDATES_H
#define PROCMGR_UPDATES_H

#include <patina.h>

int procmgr_slot_status(uint32_t slot, PATINA_OUT patina_slot_t *status);
int procmgr_slot_confirm(void);

#endif
