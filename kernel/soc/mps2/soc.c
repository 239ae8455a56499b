#include "chip.h"
#include "platform.h"
#include "registers.h"
#include <console_uart.h>

void soc_init_devices(void)
{
    timer_init();
    uart_enable((struct uart *)kernel_plan.console, kernel_plan.console_clock_hz);
}

/* There is no cache, and only the CPU buffers a write. */
void soc_drain_writes(void) { barrier(); }
