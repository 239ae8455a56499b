/* The spare UART. Once it has sent a byte to itself, enabling "all sent" raises its interrupt. */
#ifndef BENCH_RAISER_H
#define BENCH_RAISER_H

#include <stdbool.h>
#include <stdint.h>

struct raiser {
    uint32_t control, mode, enable, disable, enabled, unused[7], data;
};

enum { CONTROL_ON = 0x14, MODE_LOOPBACK = 0x220, ALL_SENT = 1 << 3, ALL_INTERRUPTS = 0x1FFF };

static inline void raiser_prepare(volatile struct raiser *uart)
{
    uart->disable = ALL_INTERRUPTS;
    uart->mode = MODE_LOOPBACK;
    uart->control = CONTROL_ON;
    uart->data = 0;
}

static inline void raiser_raise(volatile struct raiser *uart) { uart->enable = ALL_SENT; }
static inline void raiser_lower(volatile struct raiser *uart) { uart->disable = ALL_SENT; }
static inline bool raiser_is_raised(volatile struct raiser *uart) { return uart->enabled & ALL_SENT; }

#endif
