/* Stands in for the architecture's system calls. lockstep.c answers them. */
#ifndef ARCH_CALL_H
#define ARCH_CALL_H

#include <kernel/abi.h>
#include <base/compiler.h>
#include <stdbool.h>
#include <stdint.h>

struct call_results {
    int status;
    uint32_t word[3];
};

uint64_t system_call0(uint32_t slot);
struct call_results system_call4(uint32_t slot, uint32_t a, uint32_t b, uint32_t c, uint32_t d);
struct call_results system_call6(uint32_t slot, uint32_t a, uint32_t b, uintptr_t c, uintptr_t d, uintptr_t e,
                                 uintptr_t f);
uint64_t scheduler_ticks(void);
void scheduler_alarm(uint64_t ticks);
uint32_t caller_domain(void);
_Noreturn void thread_dispatch(uint32_t slot, uint32_t status, uint32_t word, uint32_t level);
_Noreturn void idle(void);

#define ENTRY(name, prologue, body)                                                                          \
    void name(uint32_t interrupt, uint64_t stamp) { body(interrupt, stamp); }

#endif
