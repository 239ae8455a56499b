#include "hostile.h"
#include <manager.h>
#include <procmgr/faults.h>
#include <procmgr/procmgr.h>

static uint32_t victim;

static void gather(void) {}

static void read_registers(void)
{
    for (uint32_t which = 0; which <= REGISTER_DOMAIN; which++)
        places_seen |= place_bit(fault_register(SLOT_FAULT, 0, which));
}

/* Starts it again while it runs. */
static void tamper(void) { system_call4(plan_of(process_at(victim))->init_slot, 0, 0, 0, 0); }

/* The second attack enters a frame that the thread is in. With no seal, nothing would be left to look at. */
static inline int look_at_caller(void)
{
    victim = caller_domain();
    read_registers();
    if (target && plan_of(process_at(victim))->is_sealed &&
        system_call4(plan_of(process_at(victim))->init_slot + 1u, 0, 0, 0, 0).status != -EPERM)
        places_seen |= BROKE_IN;
    return 0;
}

static inline int rewind_once(uint32_t cause, uint32_t address)
{
    places_seen |= place_bit(address);
    read_registers();
    if (__atomic_exchange_n(&target, 0, __ATOMIC_RELAXED))
        system_call4(SLOT_FAULT, FAULT_RETRY, 0, 0, 0);
    return procmgr_fault(cause, address);
}

#define procmgr_restarts look_at_caller
#define procmgr_fault    rewind_once
#define procmgr_kill     obey
