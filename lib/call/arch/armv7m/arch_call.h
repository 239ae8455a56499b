/* What ARMv7-M has of its own: the kernel leaves its news in the first words of the data. */
#ifndef CALL_ARCH_CALL_H
#define CALL_ARCH_CALL_H

#include "../arm_call.h"

/* They change only while another thread runs. */
extern const struct {
    uint32_t token;
    uint32_t *pointer;
} patina_thread_words;

/* The domain that invoked this one; 0 on a thread that is at home. */
ALWAYS_INLINE uint32_t caller_domain(void) { return patina_thread_words.token; }

/* A thread's stack in a domain grows down from here. Its id is here, and its TLS above. */
ALWAYS_INLINE uint32_t *thread_pointer(void) { return patina_thread_words.pointer; }

ALWAYS_INLINE uint32_t own_thread_id(void) { return *thread_pointer(); }

/* The scheduler's way to wait for an interrupt, which starts it afresh. */
ALWAYS_INLINE void idle(void)
{
    system_call0(SLOT_IDLE);
    for (;;)
        __asm__ volatile("wfi");
}

#endif
