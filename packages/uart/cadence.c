/* Cadence's UART, as in the Zynq-7000. It has a FIFO of 64 bytes each way. */
#include "port.h"
#include <package.h>

static struct {
    uint32_t control, mode, interrupt_enable, interrupt_disable, interrupt_mask, interrupt_status;
    uint32_t clock_divisor, receive_timeout, receive_trigger, modem_control, modem_status;
    uint32_t status, fifo, baud_divisor;
} volatile *uart;

enum { RESET_FIFOS = 0x03, RECEIVER_ON = 0x04, TRANSMITTER_ON = 0x10, BOTH_OFF = 0x28 };
enum { MODE_8N1 = 0x20, MODE_LOOPBACK = 0x200 };

/* Bits of `status` and of the interrupt registers. */
enum {
    RECEIVED = 1 << 0,
    RECEIVE_EMPTY = 1 << 1,
    TRANSMIT_EMPTY = 1 << 3,
    TRANSMIT_FULL = 1 << 4,
    OVERRUN = 1 << 5,
    FRAMING_ERROR = 1 << 6,
};

void port_start(volatile void *registers)
{
    uart = registers;
    uart->interrupt_disable = UINT32_MAX;
    uart->control = BOTH_OFF;
    uart->mode = MODE_8N1;
    uart->clock_divisor = DIVISOR_CLOCK;
    uart->baud_divisor = DIVISOR_SAMPLES - 1;
    uart->receive_trigger = 1;
    uart->interrupt_status = UINT32_MAX;
    uart->control = RESET_FIFOS | RECEIVER_ON | TRANSMITTER_ON;
}

void port_set_loopback(bool on) { uart->mode = MODE_8N1 | (on ? MODE_LOOPBACK : 0); }

bool port_has_byte(void) { return !(uart->status & RECEIVE_EMPTY); }
uint8_t port_get(void) { return (uint8_t)uart->fifo; }
bool port_has_room(void) { return !(uart->status & TRANSMIT_FULL); }
void port_put(uint8_t byte) { uart->fifo = byte; }
bool port_is_drained(void) { return uart->status & TRANSMIT_EMPTY; }

void port_take_events(struct uart_errors *seen)
{
    uint32_t events = uart->interrupt_status;
    uart->interrupt_status = events;
    seen->overruns += (events & OVERRUN) != 0;
    seen->framing += (events & FRAMING_ERROR) != 0;
}

void port_listen(bool for_input, bool for_drain)
{
    uint32_t wanted = (for_input ? RECEIVED : 0) | (for_drain ? TRANSMIT_EMPTY : 0);
    uart->interrupt_disable = ~wanted;
    uart->interrupt_enable = wanted;
    (void)uart->interrupt_mask;
}
