#include "../../system/check.h"

enum way_in { SYSTEM_CALL, INTERRUPT, FAULT, WAYS_IN };
/* In place of an address. */
enum { OWN_DATA = 1, OWN_CODE, ABOVE_OWN_STACK, FORGED_FRAME };

struct orders {
    uintptr_t stack_pointer;
    enum way_in way_in;
    uint32_t canary[32];
};

static inline volatile struct orders *orders_map(void)
{
    void *address;
    OK(patina_mem_shared_map_named("orders", &address, &(size_t){0}));
    return address;
}
