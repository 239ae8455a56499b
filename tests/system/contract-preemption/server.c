#include "server.h"
#include "../check.h"

static volatile int count;
static int calls;

int server_spin(uint64_t until)
{
    spin_until(until);
    return 0;
}

int server_count(void)
{
    patina_preemption_disable();
    int seen = count;
    spin_until(in(PATINA_US(20)));
    CHECK(count == seen);
    count = seen + 1;
    patina_preemption_enable();
    return __atomic_add_fetch(&calls, 1, __ATOMIC_RELAXED);
}

int server_calls(void) { return calls; }
