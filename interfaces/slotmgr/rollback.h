/* The writer of slots, as their keepers call it. */
#ifndef SLOTMGR_ROLLBACK_H
#define SLOTMGR_ROLLBACK_H

#include <stdint.h>

/* Puts back the code that the last update replaced. The slot is closed. */
int slotmgr_roll_back(uint32_t slot);

#endif
