/* The process manager, as any component of a system that can reboot may call it. */
#ifndef PROCMGR_RESETS_H
#define PROCMGR_RESETS_H

#include <patina.h>

/* -EPERM without `may_reboot`. */
int procmgr_reboot(void);
int procmgr_last_reset(PATINA_OUT patina_reset_t *reset);

#endif
