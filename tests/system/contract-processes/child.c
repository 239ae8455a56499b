#include "../check.h"
#include "orders.h"
#include <stdlib.h>

static int runs;

int main(void)
{
    patina_component_t other;
    EQUAL(++runs, 1);
    EQUAL(patina_process_restarts(), 0);
    OK(patina_component_find(&other, "parent"));
    EQUAL(patina_component_find(&other, "unready"), -EPERM);
    switch (patina_process_arg()) {
    case SLEEP:
        return patina_thread_sleep_until(PATINA_FOREVER);
    case FAULT:
        abort();
    case TELL_ID:
        return (int)patina_component_self().id;
    default:
        patina_process_exit((int)patina_process_arg());
    }
}
