/* The Cadence UART of the Zynq-7000. */
#ifndef CONSOLE_UART_H
#define CONSOLE_UART_H

#include <chip/console.h>
#include <stdbool.h>
#include <stdint.h>

struct uart {
    volatile uint32_t control, mode, interrupt_enable, interrupt_disable, interrupt_mask, interrupt_status;
    volatile uint32_t clock_divisor, receive_timeout, receive_trigger, modem_control, modem_status;
    volatile uint32_t status, fifo, baud_divisor;
};

enum {
    UART_RESET_FIFOS = 0x03,
    UART_RECEIVER_ON = 0x04,
    UART_RECEIVER_OFF = 0x08,
    UART_TRANSMITTER_ON = 0x10,
    UART_BOTH_OFF = 0x28,
    UART_MODE_8N1 = 0x20,

    /* Bits of `status` and of the interrupt registers. */
    UART_RECEIVED = 1 << 0,
    UART_RECEIVE_EMPTY = 1 << 1,
    UART_TRANSMIT_EMPTY = 1 << 3,
    UART_TRANSMIT_FULL = 1 << 4,

    UART_SAMPLES_PER_BIT = 7,
};

/* Keeps a loader's divisors, which suit the clock that its FSBL really set up. */
static inline void uart_enable(struct uart *uart, uint32_t clock_hz)
{
    uart->interrupt_disable = UINT32_MAX;
    if ((uart->control & (UART_TRANSMITTER_ON | UART_BOTH_OFF)) == UART_TRANSMITTER_ON)
        return;
    uint32_t sample_hz = CONSOLE_BAUD * UART_SAMPLES_PER_BIT;
    uart->control = UART_BOTH_OFF;
    uart->mode = UART_MODE_8N1;
    uart->clock_divisor = (clock_hz + sample_hz / 2) / sample_hz;
    uart->baud_divisor = UART_SAMPLES_PER_BIT - 1;
    uart->control = UART_RESET_FIFOS | UART_RECEIVER_ON | UART_TRANSMITTER_ON;
}

static inline bool uart_has_room(struct uart *uart) { return !(uart->status & UART_TRANSMIT_FULL); }
static inline bool uart_is_drained(struct uart *uart) { return uart->status & UART_TRANSMIT_EMPTY; }
static inline void uart_put(struct uart *uart, char byte) { uart->fifo = (uint8_t)byte; }

/* The status bit is an event, not a state: look at the FIFO again after turning this on. */
static inline void uart_interrupt_when_drained(struct uart *uart, bool on)
{
    uart->interrupt_status = UART_TRANSMIT_EMPTY;
    if (on)
        uart->interrupt_enable = UART_TRANSMIT_EMPTY;
    else
        uart->interrupt_disable = UART_TRANSMIT_EMPTY;
}

/* The rest is for a system with `stdin`. */

static inline void uart_start_receiving(struct uart *uart)
{
    uart->receive_trigger = 1;
    uart->control = (uart->control & ~UART_RECEIVER_OFF) | UART_RECEIVER_ON;
}

static inline bool uart_has_byte(struct uart *uart) { return !(uart->status & UART_RECEIVE_EMPTY); }
static inline char uart_get(struct uart *uart) { return (char)uart->fifo; }

/* This too is an event: look for a byte after turning it on. */
static inline void uart_interrupt_when_received(struct uart *uart, bool on)
{
    uart->interrupt_status = UART_RECEIVED;
    if (on)
        uart->interrupt_enable = UART_RECEIVED;
    else
        uart->interrupt_disable = UART_RECEIVED;
}

#endif
