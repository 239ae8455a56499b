/* What the composer tells the scheduler. */
#ifndef SCHED_PLAN_H
#define SCHED_PLAN_H

#include "objects.h"
#include <kernel/clock.h>

/* A power of two above the last kind that has blockpoints. */
#define BLOCKPOINT_KINDS 8
#define INTERRUPT_LIMIT  96

struct thread_plan {
    uint8_t home, acts_for;
    uint8_t priority; /* with `stack`, for a system part's thread */
    uintptr_t stack;
};

struct sched_plan {
    struct handle_table blockpoints[BLOCKPOINT_KINDS];
    struct handle_table threads;
    struct component *components; /* by domain */
    uint32_t domain_count;
    const uint8_t *reaches; /* [acts_for * domain_count + domain]: can such a thread run there? */

    const struct thread_plan *thread_plans;
    uint32_t thread_count, boot_thread;
    uint32_t first_thread_slot; /* each thread has two */

    struct clock_rate clock;

    const uint16_t *device_interrupts; /* by a device's index; 0 for none */
    uint8_t interrupt_devices[INTERRUPT_LIMIT];
    uint32_t console_device;
};

extern const struct sched_plan sched_plan;

#endif
