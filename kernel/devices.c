/* The devices at boot. No driver needs a register that others share, since those are written here. */
#include "platform.h"
#include "resets.h"
#include <console_uart.h>

void devices_set_up(void)
{
    resets_set_up();
    for (const struct register_change *change = kernel_plan.changes; change->address; change++) {
        /* Some that take a whole word, such as a key, cannot be read. */
        uint32_t others = change->kept ? *(volatile uint32_t *)change->address & change->kept : 0;
        *(volatile uint32_t *)change->address = others | change->set;
    }
}

void devices_start(void)
{
    soc_init_devices();
    uart_enable((struct uart *)kernel_plan.console, kernel_plan.console_clock_hz);
}
