/* With an MMU the kernel is told only where the root domain lies, and what memory there is. */
#ifndef KERNEL_MEMORY_PLAN_H
#define KERNEL_MEMORY_PLAN_H

#include "range.h"

struct boot_mapping {
    uintptr_t address, physical;
    uint32_t bytes, access;
};

/* Objects are made as the system boots, from capabilities that have rights and bounds. */
#define HAS_RETYPING 1

struct memory_plan {
    /* Physical memory. `ram` is all that components will write. */
    struct range image, untyped, ram, devices;
#ifdef WITH_UPDATES
    struct range slot_code; /* within `ram` */
#endif
    /* The devices by which a component would own the machine. */
    const struct range *kept;
    uint32_t kept_count;

    struct boot_mapping root_mappings[3];
    uintptr_t root_entry, root_stack;
    uint32_t root_slot_count;
};

#endif
