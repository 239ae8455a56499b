/* Asynchronous aborts, between the CPU and the chip. */
#ifndef KERNEL_ARCH_LATE_ABORT_H
#define KERNEL_ARCH_LATE_ABORT_H

#include "objects.h"

/* The frame that was last entered in a domain with DOMAIN_DRIVES. entry.S keeps it. */
extern struct frame *last_driver;

/* The chip raises an interrupt, and when that is taken, gives what bus_error_take() does. */
void soc_raise_bus_error(void);
uint32_t bus_error_take(void);

#endif
