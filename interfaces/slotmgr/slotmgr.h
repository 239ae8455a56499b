/* The writer of slots, as a component with `updates` may call it. Slots go by their domain. */
#ifndef SLOTMGR_H
#define SLOTMGR_H

#include <patina.h>

int slotmgr_begin(uint32_t slot, uint32_t size);
/* Gives the count that it has taken. */
int slotmgr_write(PATINA_PARTIAL PATINA_COUNT(length) const void *bytes, size_t length);
int slotmgr_commit(void);
int slotmgr_abort(void);

#endif
