/* What outlasts the slot's runs. */
#include "check.h"

struct ledger {
    patina_time_t slot_began, latest_start;
    unsigned periods, missed, sent, received, runs, hoard;
    int is_loaded;
};

static inline volatile struct ledger *open_ledger(void)
{
    void *address;
    OK(patina_mem_shared_map_named("ledger", &address, NULL));
    return address;
}

static inline void wait_for_load(volatile struct ledger *ledger)
{
    while (!ledger->is_loaded)
        nap(PATINA_MS(500));
}
