/* The kernel's calls that every component has. */
#ifndef CALL_KERNEL_CALLS_H
#define CALL_KERNEL_CALLS_H

#include <arch_call.h>
#include <kernel/trace.h>

ALWAYS_INLINE uint64_t clock_now(void) { return system_call0(SLOT_CLOCK); }

ALWAYS_INLINE _Noreturn void raise_abort(void)
{
    system_call0(SLOT_ABORT);
    __builtin_unreachable();
}

/* For a system part's own mistakes and the plan's. No client's input reaches one. */
ALWAYS_INLINE void require(bool condition)
{
    if (UNLIKELY(!condition))
        raise_abort();
}

#endif
