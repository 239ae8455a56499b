#include "../task.h"

static void job(void) { spin(500000); }

int main(void)
{
    patina_thread_params_t params = {.priority = 10, .deadline = PATINA_US(1200)};
    must(patina_thread_set_params(patina_thread_self(), &params));
    return periodic(job, 1, PATINA_MS(10));
}
