/* The UART of Arm's Cortex-M System Design Kit, as in the MPS2. It holds one byte each way, does not
 * report framing errors, and has no loopback of its own. */
#include "loop.h"
#include "port.h"
#include <package.h>

static struct {
    uint32_t data, state, control, interrupts, divisor;
} volatile *uart;

enum { TRANSMIT_FULL = 1 << 0, RECEIVE_FULL = 1 << 1, TRANSMIT_OVERRUN = 1 << 2, RECEIVE_OVERRUN = 1 << 3 };
enum { TRANSMITTER_ON = 1 << 0, RECEIVER_ON = 1 << 1, TELL_SENT = 1 << 2, TELL_RECEIVED = 1 << 3 };
enum { ALL_INTERRUPTS = 0xF };

void port_start(volatile void *registers)
{
    uart = registers;
    uart->control = 0;
    uart->divisor = DIVISOR_CLOCK;
    uart->state = TRANSMIT_OVERRUN | RECEIVE_OVERRUN;
    uart->interrupts = ALL_INTERRUPTS;
    port_set_loopback(false);
}

void port_set_loopback(bool on)
{
    loop.is_on = on;
    uart->control = TRANSMITTER_ON | TELL_SENT | TELL_RECEIVED | (on ? 0 : RECEIVER_ON);
}

bool port_has_byte(void) { return loop.is_full || (uart->state & RECEIVE_FULL); }

uint8_t port_get(void) { return loop.is_full ? loop_get() : (uint8_t)uart->data; }

bool port_has_room(void) { return !(uart->state & TRANSMIT_FULL); }

void port_put(uint8_t byte)
{
    if (loop.is_on)
        loop_put(byte);
    else
        uart->data = byte;
}

bool port_is_drained(void) { return port_has_room(); }

void port_take_events(struct uart_errors *seen)
{
    uart->interrupts = ALL_INTERRUPTS;
    uint32_t overrun = uart->state & RECEIVE_OVERRUN;
    uart->state = overrun;
    seen->overruns += loop_take_overrun() || overrun;
}

/* An event raises no interrupt unless that was on at the time, so both stay on. Each comes once a byte. */
void port_listen(bool for_input, bool for_drain)
{
    (void)for_input, (void)for_drain;
    (void)uart->interrupts;
}
