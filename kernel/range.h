#ifndef KERNEL_RANGE_H
#define KERNEL_RANGE_H

#include <stdbool.h>
#include <stdint.h>

struct range {
    uintptr_t start, end;
};

static inline bool within(struct range range, uintptr_t address)
{
    return address >= range.start && address < range.end;
}

#endif
