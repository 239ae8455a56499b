/* A slot's two banks. The slot is closed during each of these. */
#ifndef SLOTMGR_BANKS_H
#define SLOTMGR_BANKS_H

#include "plan.h"

void banks_load_built_in(const struct slot_plan *slot);
/* The spare image becomes the code, and the code the spare image. */
void banks_swap(const struct slot_plan *slot);

#endif
