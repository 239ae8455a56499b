/* The spare UART. Once it has sent a byte to itself, enabling "all sent" raises its interrupt. */
#ifndef BENCH_RAISER_H
#define BENCH_RAISER_H

#include <stdbool.h>
#include <stdint.h>

struct raiser {
    uint32_t control, mode, enable, disable, enabled, status, divisor, timeout, trigger, unused[3], data,
        divider;
};

enum { CONTROL_ON = 0x14, MODE_LOOPBACK = 0x220, ALL_SENT = 1 << 3, ALL_INTERRUPTS = 0x1FFF };
enum { RESET_RECEIVER = 1 << 0, RESTART_TIMEOUT = 1 << 6, TIMED_OUT = 1 << 8 };
enum { DIVISOR = 27, DIVIDER = 6, FOUR_CHARACTERS = 10 };

static inline void raiser_prepare(volatile struct raiser *uart)
{
    uart->disable = ALL_INTERRUPTS;
    uart->divisor = DIVISOR;
    uart->divider = DIVIDER;
    uart->mode = MODE_LOOPBACK;
    uart->control = CONTROL_ON;
    uart->data = 0;
}

static inline void raiser_raise(volatile struct raiser *uart) { uart->enable = ALL_SENT; }
static inline void raiser_lower(volatile struct raiser *uart) { uart->disable = ALL_SENT; }
static inline bool raiser_is_raised(volatile struct raiser *uart) { return uart->enabled & ALL_SENT; }

/* The receiver times out a fixed time after a byte that nobody reads. */
static inline void raiser_raise_later(volatile struct raiser *uart) { uart->data = 0; }
static inline bool raiser_has_come(volatile struct raiser *uart) { return uart->status & TIMED_OUT; }

static inline void raiser_rearm(volatile struct raiser *uart)
{
    uart->timeout = FOUR_CHARACTERS;
    uart->control = CONTROL_ON | RESET_RECEIVER | RESTART_TIMEOUT;
    uart->status = TIMED_OUT;
    uart->enable = TIMED_OUT;
    (void)raiser_has_come(uart);
}

#endif
