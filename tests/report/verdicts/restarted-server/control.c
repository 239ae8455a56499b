#include "../task.h"
#include "table.h"
static void job(void)
{
    spin(98000);
    table_get(0);
}
int main(void) { return periodic(job, 4, PATINA_MS(2)); }
