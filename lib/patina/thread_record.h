#ifndef PATINA_THREAD_RECORD_H
#define PATINA_THREAD_RECORD_H

#include <patina/thread.h>

/* What the library keeps for each of the component's threads. The scheduler hands a thread's index
 * to one creator, and frees it for one joiner, so the record needs no lock. */
struct thread_record {
    int (*entry)(void *arg);
    void *arg;
    uint32_t stack;                /* 0 for main, whose stack is not from the quota */
    uint32_t detached;             /* the thread's id, once it is */
    patina_thread_params_t params; /* all zero for main, until they are set */
};

extern struct thread_record patina_runtime_threads[];

#endif
