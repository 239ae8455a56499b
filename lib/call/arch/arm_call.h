/* The user side of the system-call convention; the kernel's entry.S has the other. */
#ifndef CALL_ARM_CALL_H
#define CALL_ARM_CALL_H

#include <kernel/abi.h>
#include <base/compiler.h>
#include <stdbool.h>
#include <stdint.h>

struct call_results {
    int status;
    uint32_t word[3];
};

#define IN_REGISTER(name, value) register uint32_t name __asm__(#name) = (value)

#ifdef IS_SEALED
#define SEALED true
#else
#define SEALED false
#endif

ALWAYS_INLINE struct call_results system_call6(uint32_t slot, uint32_t a, uint32_t b, uint32_t c, uint32_t d,
                                               uint32_t e, uint32_t f)
{
    IN_REGISTER(r0, a);
    IN_REGISTER(r1, b);
    IN_REGISTER(r2, c);
    IN_REGISTER(r3, d);
    IN_REGISTER(r4, e);
    IN_REGISTER(r5, f);
    IN_REGISTER(ip, slot);
    __asm__ volatile("svc 0" : "+r"(r0), "+r"(r1), "+r"(r2), "+r"(r3) : "r"(r4), "r"(r5), "r"(ip) : "memory");
    return (struct call_results){(int)r0, {r1, r2, r3}};
}

/* For the kernel's own calls, which pass no register on to anybody. A sealed component trusts no capability
 * to be what it should, and clears all that any could pass on. */
ALWAYS_INLINE uint64_t system_call0(uint32_t slot)
{
#ifdef IS_SEALED
    struct call_results got = system_call6(slot, 0, 0, 0, 0, 0, 0);
    return (uint32_t)got.status | (uint64_t)got.word[0] << 32;
#else
    register uint32_t r0 __asm__("r0"), r1 __asm__("r1");
    IN_REGISTER(ip, slot);
    __asm__ volatile("svc 0" : "=r"(r0), "=r"(r1) : "r"(ip) : "memory");
    return r0 | (uint64_t)r1 << 32;
#endif
}

/* These three are for the scheduler alone. */
ALWAYS_INLINE uint64_t scheduler_ticks(void)
{
    register uint32_t r0 __asm__("r0"), r1 __asm__("r1");
    IN_REGISTER(ip, SLOT_TICKS);
    __asm__ volatile("svc 0" : "=r"(r0), "=r"(r1) : "r"(ip) : "r2", "r3");
    return r0 | (uint64_t)r1 << 32;
}

ALWAYS_INLINE void scheduler_alarm(uint64_t ticks)
{
    IN_REGISTER(r0, (uint32_t)ticks);
    IN_REGISTER(r1, (uint32_t)(ticks >> 32));
    IN_REGISTER(ip, SLOT_ALARM);
    __asm__ volatile("svc 0" : : "r"(r0), "r"(r1), "r"(ip) : "r2", "r3");
}

ALWAYS_INLINE _Noreturn void thread_dispatch(uint32_t slot, uint32_t status, uint32_t word, uint32_t level)
{
    IN_REGISTER(r0, status);
    IN_REGISTER(r1, word);
    IN_REGISTER(r2, slot);
    IN_REGISTER(r3, level);
    IN_REGISTER(ip, SLOT_DISPATCH);
    __asm__ volatile("svc 0" : : "r"(r0), "r"(r1), "r"(r2), "r"(r3), "r"(ip) : "memory");
    __builtin_unreachable();
}

ALWAYS_INLINE struct call_results system_call4(uint32_t slot, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    if (SEALED)
        return system_call6(slot, a, b, c, d, 0, 0);
    IN_REGISTER(r0, a);
    IN_REGISTER(r1, b);
    IN_REGISTER(r2, c);
    IN_REGISTER(r3, d);
    IN_REGISTER(ip, slot);
    __asm__ volatile("svc 0" : "+r"(r0), "+r"(r1), "+r"(r2), "+r"(r3) : "r"(ip) : "memory");
    return (struct call_results){(int)r0, {r1, r2, r3}};
}

ALWAYS_INLINE _Noreturn void invocation_return(int status, uint32_t a, uint32_t b, uint32_t c)
{
    system_call4(SLOT_RETURN, (uint32_t)status, a, b, c);
    __builtin_unreachable();
}

/* Shorter than a compare-and-swap where the new value depends on the old. */
ALWAYS_INLINE uint32_t load_reserved(uint32_t *word)
{
    uint32_t value;
    __asm__ volatile("ldrex %0, %1" : "=r"(value) : "Q"(*word) : "memory");
    return value;
}

ALWAYS_INLINE bool store_if_reserved(uint32_t *word, uint32_t value)
{
    uint32_t failed;
    __asm__ volatile("strex %0, %2, %1" : "=&r"(failed), "=Q"(*word) : "r"(value) : "memory");
    return !failed;
}

/* Keeps `marker` in the image for as long as this code is, at no cost when it runs. */
#define KEEP_WITH_CODE(marker) __asm__ volatile(".reloc ., R_ARM_NONE, " #marker)

/* An entry point. It runs `prologue`, and goes on to `body`, a C function that never returns. */
#define ENTRY(name, prologue, body)                                                                          \
    __attribute__((naked, used)) void name(void) { __asm__(prologue "b " #body); }

#define PROLOGUE_NONE ""
#define PROLOGUE_WIDE "push {r4, r5}\n"
/* System parts have no thread-local data but the id. */
#define PROLOGUE_MANAGER     "str r6, [sp]\n"
#define PROLOGUE_APPLICATION "ldr ip, [sp]\n cmp ip, r6\n blne patina_runtime_greet\n"

#endif
