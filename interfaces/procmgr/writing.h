/* The process manager, as the writer of slots may call it. An update makes the three calls in turn. */
#ifndef PROCMGR_WRITING_H
#define PROCMGR_WRITING_H

#include <stdint.h>

/* Ends the slot's run. None of its code executes from here on, and no run begins until the next call. */
int procmgr_slot_hold(uint32_t slot);
int procmgr_slot_release(uint32_t slot, uint32_t version, uint32_t has_main);
/* Until the new run has started, or its trial has failed and the old code is back. */
int procmgr_slot_await(uint32_t slot);

#endif
