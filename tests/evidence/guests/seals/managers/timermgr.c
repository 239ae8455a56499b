/* It has no authority but its callers' arguments. */
#include "hostile.h"

static void gather(void) {}
static void tamper(void) {}

CATCH_REGISTERS_AT(timermgr_start_once)
#define patina_entry_timermgr_start_once honest_entry
#define timermgr_free                    obey
