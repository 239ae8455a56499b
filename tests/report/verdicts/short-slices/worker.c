#include "../task.h"
static void job(void) { spin(998000); }
int main(void)
{
    patina_thread_params_t params = {.priority = 10, .slice = PATINA_US(2)};
    must(patina_thread_set_params(patina_thread_self(), &params));
    return periodic(job, 2, PATINA_MS(10));
}
