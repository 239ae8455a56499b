/* What ARMv7-A has of its own: the kernel leaves its news in registers. */
#ifndef CALL_ARCH_CALL_H
#define CALL_ARCH_CALL_H

#include "../arm_call.h"

/* The domain that invoked this one; 0 on a thread that is at home. */
ALWAYS_INLINE uint32_t caller_domain(void)
{
    uint32_t token;
    __asm__("mrc p15, 0, %0, c13, c0, 2" : "=r"(token));
    return token;
}

/* A thread's stack in a domain grows down from here. Its id is here, and its TLS above. */
ALWAYS_INLINE uint32_t *thread_pointer(void)
{
    uint32_t *pointer;
    __asm__("mrc p15, 0, %0, c13, c0, 3" : "=r"(pointer));
    return pointer;
}

ALWAYS_INLINE uint32_t own_thread_id(void) { return *thread_pointer(); }

/* The scheduler's way to wait for an interrupt, which starts it afresh. */
ALWAYS_INLINE void idle(void) { system_call0(SLOT_IDLE); }

#endif
