#include "hostile.h"
#include <sched/sched.h>

static void gather(void) {}
static void tamper(void) {}

/* The target is memory that the spy can read. */
static inline int start_on_target(uint32_t id, uint32_t stack, uint32_t bottom)
{
    return target ? sched_thread_start(id, target + 2048, target) : sched_thread_start(id, stack, bottom);
}

CATCH_REGISTERS_AT(sched_thread_yield)
#define patina_entry_sched_thread_yield honest_entry
#define sched_thread_start              start_on_target
#define sched_device_unmask             obey
