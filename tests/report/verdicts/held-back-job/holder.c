#include "../task.h"
#include "table.h"

int main(void)
{
    patina_thread_sleep_until(START - PATINA_US(10));
    table_hold(400000);
    patina_io_print("took %u\n", (unsigned)(patina_time_current() - START + PATINA_US(10)));
    return 0;
}
