#include "toolshed.h"
#include <patina.h>

int main(void)
{
    patina_io_print("%d tools in the shed\n", toolshed_available());
    patina_thread_sleep_until(patina_time_current() + PATINA_MS(50));
    patina_io_print("%d tools in the shed\n", toolshed_available());
    return 0;
}
