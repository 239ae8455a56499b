/* What the composer tells the kernel: the board, and where the constructor lies. */
#ifndef KERNEL_PLAN_H
#define KERNEL_PLAN_H

#include "clock.h"
#include <stdbool.h>
#include <stdint.h>

struct range {
    uintptr_t start, end;
};

struct boot_mapping {
    uintptr_t address, physical;
    uint32_t bytes, access;
};

struct kernel_plan {
    struct clock_rate clock;
    uintptr_t console;
    uint32_t console_clock_hz;
    void (*power_off)(int status);
    bool opens_cycle_counter;

    /* Physical memory. `ram` is all that components will write. */
    struct range image, untyped, ram;
    uint32_t domain_count;

    struct boot_mapping constructor_mappings[3];
    uintptr_t constructor_entry, constructor_stack;
    uint32_t constructor_slot_count;
};

extern const struct kernel_plan kernel_plan;

/* The choices for `power_off`. The linker drops the other. */
_Noreturn void power_off_by_idling(int status);
_Noreturn void power_off_by_semihosting(int status);

#endif
