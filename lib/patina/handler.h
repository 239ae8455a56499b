/* What the library knows of an event handler. Waiters use it without a lock: a stale value only sends one
 * round its loop again. */
#ifndef PATINA_HANDLER_H
#define PATINA_HANDLER_H

#include <runtime/runtime.h>

struct handler_record {
    uint32_t id;    /* of the last handler in this place, or 0 */
    uint32_t epoch; /* of its blockpoint, as last seen */
    bool has_timers;
};

extern struct handler_record patina_runtime_handlers[];

/* A component's handlers have consecutive indexes, so their lowest bits tell them apart. */
ALWAYS_INLINE struct handler_record *handler_record(uint32_t id)
{
    return &patina_runtime_handlers[id & patina_runtime_plan.handler_mask];
}

#endif
