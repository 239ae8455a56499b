#include "table.h"
#include "../task.h"

int table_hold(unsigned nanoseconds)
{
    patina_preemption_disable();
    spin(nanoseconds);
    patina_preemption_enable();
    return 0;
}
