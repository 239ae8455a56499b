/* The memory manager, as a component with `may_inspect` may call it. */
#ifndef CAPMGR_INSPECTION_H
#define CAPMGR_INSPECTION_H

#include <patina.h>

/* Gives the pages that the domain pays for. */
int capmgr_inspect(uint32_t domain, PATINA_OUT uint32_t *quota);

#endif
