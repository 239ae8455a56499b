#include "../task.h"
int main(void)
{
    patina_process_t table;
    patina_thread_sleep_until(START + PATINA_US(2900));
    if (patina_process_create(&table, "table", 0))
        return 2;
    return patina_thread_sleep_until(PATINA_FOREVER);
}
