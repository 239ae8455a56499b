/* It has no authority but its callers' arguments. */
#include "hostile.h"

static void gather(void) {}
static void tamper(void) {}

CATCH_REGISTERS_AT(evtmgr_handler_delete)
#define patina_entry_evtmgr_handler_delete honest_entry
#define evtmgr_signal_destroy              obey
