/* A controller's registers. A test on the host defines these itself, as its model of the controller. */
#ifndef I2C_REGISTERS_H
#define I2C_REGISTERS_H

#include <stdint.h>

static inline uint32_t register_read(uintptr_t address) { return *(volatile uint32_t *)address; }
static inline void register_write(uintptr_t address, uint32_t value)
{
    *(volatile uint32_t *)address = value;
}

#endif
