#include "../task.h"
#include "table.h"

static void job(void)
{
    table_hold(0);
    spin(100000);
}

int main(void)
{
    patina_thread_params_t params = {.priority = 10, .deadline = PATINA_US(900)};
    must(patina_thread_set_params(patina_thread_self(), &params));
    return periodic(job, 1, PATINA_MS(10));
}
