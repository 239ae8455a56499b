/* With an MMU the kernel is told only where the constructor lies, and what memory there is. */
#ifndef KERNEL_MEMORY_PLAN_H
#define KERNEL_MEMORY_PLAN_H

#include "range.h"

struct boot_mapping {
    uintptr_t address, physical;
    uint32_t bytes, access;
};

struct memory_plan {
    /* Physical memory. `ram` is all that components will write. */
    struct range image, untyped, ram;

    struct boot_mapping constructor_mappings[3];
    uintptr_t constructor_entry, constructor_stack;
    uint32_t constructor_slot_count;
};

#endif
