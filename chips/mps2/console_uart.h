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
    UART_RECEIVE_FULL = 1 << 1,
    UART_TRANSMITTER_ON = 1 << 0, /* of `control` */
    UART_RECEIVER_ON = 1 << 1,
    UART_INTERRUPTS_WHEN_SENT = 1 << 2,
    UART_INTERRUPTS_WHEN_RECEIVED = 1 << 3,
    UART_SENT = 1 << 0, /* of `interrupts` */
    UART_RECEIVED = 1 << 1,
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
    uart->control = (uart->control & ~UART_INTERRUPTS_WHEN_SENT) | (on ? UART_INTERRUPTS_WHEN_SENT : 0);
    uart->interrupts = UART_SENT;
}

/* The rest is for a system with `stdin`. */

/* The read drops a stale byte. It is also what makes QEMU look for input. */
static inline void uart_start_receiving(struct uart *uart)
{
    uart->control |= UART_RECEIVER_ON;
    (void)uart->data;
}

static inline bool uart_has_byte(struct uart *uart) { return uart->state & UART_RECEIVE_FULL; }
static inline char uart_get(struct uart *uart) { return (char)uart->data; }

/* This too is an event: look for a byte after turning it on. */
static inline void uart_interrupt_when_received(struct uart *uart, bool on)
{
    uint32_t others = uart->control & ~UART_INTERRUPTS_WHEN_RECEIVED;
    uart->control = others | (on ? UART_INTERRUPTS_WHEN_RECEIVED : 0);
    uart->interrupts = UART_RECEIVED;
}

#endif
