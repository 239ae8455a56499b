#include "chip.h"
#include "platform.h"
#include <console_uart.h>

void soc_init_devices(void)
{
    timer_init();
    uart_enable((struct uart *)kernel_plan.console, kernel_plan.console_clock_hz);
}
