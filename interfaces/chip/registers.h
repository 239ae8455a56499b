/* A device's registers, for code that is also tested on the host. There a model takes this file's place. */
#ifndef CHIP_REGISTERS_H
#define CHIP_REGISTERS_H

#include <stdint.h>

static inline uint32_t register_read(uintptr_t address) { return *(volatile uint32_t *)address; }
static inline void register_write(uintptr_t address, uint32_t value)
{
    *(volatile uint32_t *)address = value;
}

#endif
