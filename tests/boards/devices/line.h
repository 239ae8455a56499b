/* The spare UART as an interrupt line that a test can raise and lower. */
#ifndef LINE_H
#define LINE_H

#include "../../system/check.h"
#include <stdbool.h>

enum { IRQ_ENABLE = 2, IRQ_DISABLE = 3, TRANSMIT_EMPTY = 1 << 3 };

static patina_device_t uart;

static inline void set_line(bool raised)
{
    ((volatile uint32_t *)uart.registers)[raised ? IRQ_ENABLE : IRQ_DISABLE] = TRANSMIT_EMPTY;
}

static inline int await_interrupt(void) { return patina_device_wait_until(&uart, in(PATINA_US(50))); }

#endif
