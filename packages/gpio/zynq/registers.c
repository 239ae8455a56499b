#include "registers.h"

uint32_t register_read(const patina_device_t *device, uint32_t offset)
{
    return ((volatile uint32_t *)device->registers)[offset / sizeof(uint32_t)];
}

void register_write(const patina_device_t *device, uint32_t offset, uint32_t value)
{
    ((volatile uint32_t *)device->registers)[offset / sizeof(uint32_t)] = value;
}
