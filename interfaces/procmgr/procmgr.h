/* The process manager, as any component may call it. */
#ifndef PROCMGR_H
#define PROCMGR_H

#include <patina.h>

/* Gives the id. */
int procmgr_create(uint32_t domain, uint32_t argument);
int procmgr_argument(void);
int procmgr_restarts(void);
int procmgr_exit(int status);
/* A fault of the caller: its invocation of `slot` gave an error that the result cannot carry. */
int procmgr_call_failed(uint32_t slot, int error);
int procmgr_kill(uint32_t process);
int procmgr_status(uint32_t process, PATINA_OUT int *status);
int procmgr_join(uint32_t process, uint64_t deadline, PATINA_OUT int *status);

#endif
