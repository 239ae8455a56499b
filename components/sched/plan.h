/* What the composer tells the scheduler. */
#ifndef SCHED_PLAN_H
#define SCHED_PLAN_H

#include "objects.h"
#include <kernel/clock.h>

/* A power of two above the last kind that has blockpoints. */
#define BLOCKPOINT_KINDS 8

struct thread_plan {
    uint8_t home, acts_for;
    uint8_t priority; /* with `stack`, for a system part's thread */
    uintptr_t stack;
};

struct component_plan {
    uint32_t first_lock; /* Its parts of the two tables. */
    uint16_t lock_count, first_thread, thread_count;
    uint8_t priority, max_priority;
    uintptr_t main_stack; /* 0 if it has no main */
    struct budget *budget;
    struct blockpoint *keeper_bell;
    /* The domains that its threads can be in, and that use a preemption lock. It ends with 0, or is null. */
    const uint8_t *lockable_domains;
};

struct sched_plan {
    struct handle_table blockpoints[BLOCKPOINT_KINDS];
    struct handle_table threads;
    struct component *components; /* both by domain */
    const struct component_plan *component_plans;
    uint32_t domain_count, first_application;
    uint8_t manager_of_kind[BLOCKPOINT_KINDS]; /* the domain that chooses the ids */
    const uint8_t *reaches; /* [acts_for * domain_count + domain]: can such a thread run there? */

    const struct thread_plan *thread_plans;
    uint32_t thread_count, boot_thread;

    struct clock_rate clock;
    bool ranks_by_deadline;

    uint32_t console_device, console_driver;
    const uint8_t *first_interrupts; /* by a device's index; 0 for none */
    uint8_t devices[];               /* the index of each interrupt's, up to the last that has a driver */
};

extern const struct sched_plan sched_plan;

#endif
