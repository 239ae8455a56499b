#include "hostile.h"
#include <chanmgr/chanmgr.h>

static void gather(void) {}
static void tamper(void) {}

static inline int open_at_target(uint32_t id, uint32_t role, struct chanmgr_ring *ring)
{
    int result = chanmgr_open(id, role, ring);
    ring->address = target ?: ring->address;
    return result;
}

CATCH_REGISTERS_AT(chanmgr_share)
#define patina_entry_chanmgr_share honest_entry
#define chanmgr_open               open_at_target
#define chanmgr_destroy            obey
