/* What the composer tells the kernel. */
#ifndef KERNEL_PLAN_H
#define KERNEL_PLAN_H

#include "memory_plan.h"
#include <chip/port.h>
#include <kernel/clock.h>
#include <stdbool.h>
#include <stdint.h>

/* A step in giving a device its clock or its pins, or in ending its reset. */
struct register_change {
    uintptr_t address; /* 0 after the last */
    uint32_t kept, set;
};

/* See appointments/appointment.c. */
struct appointment {
    struct thread *thread;
    uint32_t level;                              /* 0 for none */
    uintptr_t budget, slice, lead, running_rank; /* as for THREAD_APPOINT */
};

struct line {
    uint8_t device; /* the index of its appointment */
    uint8_t next;   /* of the same device, or 0 */
};

struct kernel_plan {
    struct clock_rate clock;
    uintptr_t console;
    uint32_t console_clock_hz;
    void (*power_off)(int status);
    bool opens_cycle_counter, reboots_after_panic;
    uint32_t domain_count;
    struct appointment *appointments; /* by device, with that extension */
    const struct line *lines;         /* by interrupt */
    const struct register_change *changes;
    const char *const *vital_names; /* by number, for the domains with DOMAIN_IS_VITAL */
    struct memory_plan memory;
};

extern const struct kernel_plan kernel_plan;

/* The choices for `power_off`. The linker drops the other. */
_Noreturn void power_off_by_semihosting(int status);

#endif
