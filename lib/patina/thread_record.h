#ifndef PATINA_THREAD_RECORD_H
#define PATINA_THREAD_RECORD_H

#include <patina/thread.h>
#include <component/plan.h>
#include <stubs/sched.h>

/* What the library keeps for each of the component's threads. The scheduler hands a thread's index
 * to one creator, and frees it for one joiner, so the record needs no lock. */
struct thread_record {
    int (*entry)(void *arg);
    void *arg;
    uint32_t stack; /* 0 for main, whose stack is not from the quota */
    uint32_t stack_bytes;
    uint32_t detached;             /* the thread's id, once it is */
    patina_thread_params_t params; /* all zero for main, until they are set */
};

extern struct thread_record patina_runtime_threads[];

/* For an id that the scheduler has accepted as one of this component's. */
static inline struct thread_record *thread_record_of(uint32_t id)
{
    uint32_t place = (id & patina_runtime_thread_mask) - patina_runtime_plan.first_thread;
    return &patina_runtime_threads[!SEALED || place < patina_runtime_plan.thread_count ? place : 0];
}

/* 0 with its status if the thread has ended, -EAGAIN if it lives. A detached one that has ended is gone. */
static inline int thread_look_up(uint32_t id, int *status)
{
    int result = sched_thread_status(id, status);
    return result == 0 && thread_record_of(id)->detached == id ? -EBADF : result;
}

static inline bool thread_exists(patina_thread_t thread)
{
    return thread_look_up(thread.id, &(int){0}) != -EBADF;
}

#endif
