#include "../task.h"
#include "table.h"
int main(void)
{
    patina_thread_sleep_until(START + PATINA_US(1800));
    table_get(-1);
    return patina_thread_sleep_until(PATINA_FOREVER);
}
