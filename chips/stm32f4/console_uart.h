/* The STM32's USART. It holds one byte each way, and its interrupts are states, not events. */
#ifndef CONSOLE_UART_H
#define CONSOLE_UART_H

#include <chip/console.h>
#include <stdbool.h>
#include <stdint.h>

struct uart {
    volatile uint32_t status, data, divisor, control, framing, features;
};

enum {
    UART_OVERRUN = 1 << 3,  /* of `status` */
    UART_RECEIVED = 1 << 5, /* The same bit of `control` makes each of these three interrupt. */
    UART_DRAINED = 1 << 6,
    UART_HAS_ROOM = 1 << 7,
    UART_RECEIVER_ON = 1 << 2, /* of `control` */
    UART_TRANSMITTER_ON = 1 << 3,
    UART_ON = 1 << 13,
};

static inline void uart_enable(struct uart *uart, uint32_t clock_hz)
{
    uart->control = uart->framing = uart->features = 0;
    uart->divisor = (clock_hz + CONSOLE_BAUD / 2) / CONSOLE_BAUD;
    uart->control = UART_ON | UART_TRANSMITTER_ON;
}

static inline void uart_switch(struct uart *uart, uint32_t bit, bool on)
{
    uart->control = (uart->control & ~bit) | (on ? bit : 0);
}

static inline bool uart_has_room(struct uart *uart) { return uart->status & UART_HAS_ROOM; }
static inline bool uart_is_drained(struct uart *uart) { return uart->status & UART_DRAINED; }
/* After uart_has_room(), whose read makes this write clear UART_DRAINED. */
static inline void uart_put(struct uart *uart, char byte) { uart->data = (uint8_t)byte; }
static inline void uart_interrupt_when_drained(struct uart *uart, bool on)
{
    uart_switch(uart, UART_DRAINED, on);
}

/* The rest is for a system with `stdin`. */

static inline void uart_start_receiving(struct uart *uart) { uart_switch(uart, UART_RECEIVER_ON, true); }
static inline char uart_get(struct uart *uart) { return (char)uart->data; }

/* An overrun between this and uart_get() outlasts that read. It would interrupt for good, with no byte. */
static inline bool uart_has_byte(struct uart *uart)
{
    uint32_t status = uart->status & (UART_RECEIVED | UART_OVERRUN);
    if (status == UART_OVERRUN)
        uart_get(uart);
    return status & UART_RECEIVED;
}

static inline void uart_interrupt_when_received(struct uart *uart, bool on)
{
    uart_switch(uart, UART_RECEIVED, on);
}

#endif
