/* The STM32's USART. It holds one byte each way, and its interrupts are states, not events. */
#include "loop.h"
#include "port.h"
#include <package.h>

static struct {
    uint32_t status, data, divisor, control, framing, features;
} volatile *uart;

/* Of `status`. The same bit of `control` makes RECEIVED or DRAINED interrupt. */
enum { FRAMING_ERROR = 1 << 1, OVERRUN = 1 << 3, RECEIVED = 1 << 5, DRAINED = 1 << 6, HAS_ROOM = 1 << 7 };
enum { RECEIVER_ON = 1 << 2, TRANSMITTER_ON = 1 << 3, UART_ON = 1 << 13 };

static struct uart_errors unreported;

void port_start(volatile void *registers)
{
    uart = registers;
    uart->control = 0;
    uart->framing = 0;
    uart->features = 0;
    uart->divisor = DIVISOR_CLOCK;
    port_set_loopback(false);
}

void port_set_loopback(bool on)
{
    loop.is_on = on;
    uart->control = UART_ON | TRANSMITTER_ON | (on ? 0 : RECEIVER_ON);
}

/* These two reads, in this order, clear the errors. */
static uint8_t receive(void)
{
    uint32_t status = uart->status;
    unreported.overruns += (status & OVERRUN) != 0;
    unreported.framing += (status & FRAMING_ERROR) != 0;
    return (uint8_t)uart->data;
}

/* An overrun between those reads outlasts them. It would interrupt for good, with no byte. */
bool port_has_byte(void)
{
    uint32_t status = uart->status & (RECEIVED | OVERRUN);
    if (status == OVERRUN)
        receive();
    return loop.is_full || (status & RECEIVED);
}

uint8_t port_get(void) { return loop.is_full ? loop_get() : receive(); }
bool port_has_room(void) { return uart->status & HAS_ROOM; }
bool port_is_drained(void) { return uart->status & DRAINED; }

/* After port_has_room(), whose read makes this write clear DRAINED. */
void port_put(uint8_t byte)
{
    if (loop.is_on)
        loop_put(byte);
    else
        uart->data = byte;
}

void port_take_events(struct uart_errors *seen)
{
    seen->overruns += unreported.overruns + loop_take_overrun();
    seen->framing += unreported.framing;
    unreported = (struct uart_errors){0};
}

void port_listen(bool for_input, bool for_drain)
{
    uint32_t others = uart->control & ~(uint32_t)(RECEIVED | DRAINED);
    uart->control = others | (for_input ? RECEIVED : 0) | (for_drain ? DRAINED : 0);
    /* QEMU 7.2 lowers the line only for a read of the byte, which so waits in the loop's place. */
    if (uart->status & RECEIVED && !for_input && !loop.is_full)
        loop_put(receive());
}
