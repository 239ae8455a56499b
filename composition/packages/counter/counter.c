#include "counter.h"
#include <package.h>
#include <stdatomic.h>

static atomic_int counts[PACKAGE_CLIENT_COUNT + 1];

int counter_next(void)
{
    patina_component_t caller = patina_component_caller();
    atomic_int *count = &counts[package_client_index(caller)];
    int last = *count;
    do {
        if (last + OPTION_STEP > package_access(caller)->limit)
            return -EPERM;
    } while (!atomic_compare_exchange_weak(count, &last, last + OPTION_STEP));
    return last + OPTION_STEP;
}
