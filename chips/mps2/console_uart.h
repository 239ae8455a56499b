/* The UART of Arm's Cortex-M System Design Kit. It holds one byte each way. */
#ifndef CONSOLE_UART_H
#define CONSOLE_UART_H

#include <chip/console.h>
#include <stdbool.h>
#include <stdint.h>

struct uart {
    volatile uint32_t data, state, control, interrupts, divisor;
};

enum {
    UART_TRANSMIT_FULL = 1 << 0, /* of `state` */
    UART_TRANSMITTER_ON = 1 << 0,
    UART_INTERRUPTS_WHEN_SENT = 1 << 2,
    UART_SENT = 1 << 0, /* of `interrupts` */
};

static inline void uart_enable(struct uart *uart, uint32_t clock_hz)
{
    uart->divisor = (clock_hz + CONSOLE_BAUD / 2) / CONSOLE_BAUD;
    uart->control = UART_TRANSMITTER_ON;
}

static inline bool uart_has_room(struct uart *uart) { return !(uart->state & UART_TRANSMIT_FULL); }
static inline bool uart_is_drained(struct uart *uart) { return uart_has_room(uart); }
static inline void uart_put(struct uart *uart, char byte) { uart->data = (uint8_t)byte; }

/* The interrupt is an event, not a state: look for room again after turning this on. */
static inline void uart_interrupt_when_drained(struct uart *uart, bool on)
{
    uart->control = UART_TRANSMITTER_ON | (on ? UART_INTERRUPTS_WHEN_SENT : 0);
    uart->interrupts = UART_SENT;
}

#endif
