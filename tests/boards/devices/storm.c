#include "line.h"

int main(void)
{
    OK(patina_device_open(&uart, "uart1"));
    set_line(true);
    for (;;)
        OK(patina_device_wait_until(&uart, PATINA_FOREVER));
}
