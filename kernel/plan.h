/* What the composer tells the kernel. */
#ifndef KERNEL_PLAN_H
#define KERNEL_PLAN_H

#include "memory_plan.h"
#include <kernel/clock.h>
#include <stdbool.h>
#include <stdint.h>

struct kernel_plan {
    struct clock_rate clock;
    uintptr_t console;
    uint32_t console_clock_hz;
    void (*power_off)(int status);
    bool opens_cycle_counter;
    uint32_t domain_count;
    struct memory_plan memory;
};

extern const struct kernel_plan kernel_plan;

/* The choices for `power_off`. The linker drops the other. */
_Noreturn void power_off_by_idling(int status);
_Noreturn void power_off_by_semihosting(int status);

#endif
