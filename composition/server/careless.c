#include "toolshed.h"
#include <patina.h>
#include <stdlib.h>

int main(void)
{
    while (toolshed_available() > 0)
        patina_io_print("borrowed tool %d\n", toolshed_borrow());
    patina_thread_sleep_until(patina_time_current() + PATINA_MS(10));
    abort();
}
