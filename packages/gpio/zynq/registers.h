/* The Zynq's GPIO controller: four banks of up to 32 pins. */
#ifndef GPIO_REGISTERS_H
#define GPIO_REGISTERS_H

#include <patina.h>

#define BANK_COUNT 4

/* Sets 16 pins from its lower half, but for those that its upper half masks. */
#define MASKED_DATA(bank, half) (0x000 + (bank)*8 + (half)*4)
#define LEVELS(bank)            (0x060 + (bank)*4)
#define DIRECTION(bank)         (0x204 + (bank)*0x40)
#define OUTPUT_ENABLE(bank)     (0x208 + (bank)*0x40)
#define INTERRUPT_MASK(bank)    (0x20C + (bank)*0x40)
#define INTERRUPT_ENABLE(bank)  (0x210 + (bank)*0x40)
#define INTERRUPT_DISABLE(bank) (0x214 + (bank)*0x40)
#define INTERRUPT_STATUS(bank)  (0x218 + (bank)*0x40) /* set even while masked; 1 clears */
#define INTERRUPT_ON_EDGE(bank) (0x21C + (bank)*0x40)
#define INTERRUPT_ON_RISE(bank) (0x220 + (bank)*0x40)
#define INTERRUPT_ON_BOTH(bank) (0x224 + (bank)*0x40)

/* In a file of their own, so that a test can link a model of the controller instead. */
uint32_t register_read(const patina_device_t *device, uint32_t offset);
void register_write(const patina_device_t *device, uint32_t offset, uint32_t value);

#endif
