/* A thread that does nothing but allocate cannot keep an equally urgent killer waiting. */
#include "../check.h"
#include "parts.h"
#include <stdlib.h>

static int churn(void *unused)
{
    for (void *volatile block; (block = malloc(20));)
        free(block);
    return 1;
}

void check_kills(void)
{
    patina_thread_params_t params = {.priority = 10};
    for (params.slice = PATINA_US(20); params.slice < PATINA_US(21); params.slice += 13) {
        patina_thread_t victim;
        OK(patina_thread_create(&victim, churn, NULL, &params));
        patina_thread_yield();
        patina_time_t limit = in(params.slice);
        OK(patina_thread_kill(victim));
        CHECK(patina_time_current() < limit);
        EQUAL(join(victim), PATINA_STATUS_KILLED);
    }
}
