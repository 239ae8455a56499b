/* What the systems in this folder share. */
#ifndef GUEST_H
#define GUEST_H

#include <patina.h>
#include <stdbool.h>

#define COUNT_OF(array)      (sizeof(array) / sizeof *(array))
#define CHECK(condition)     expect(!!(condition), true, #condition, __LINE__)
#define EXPECT(call, result) expect(call, result, #call, __LINE__)
#define OK(call)             expect(call, 0, #call, __LINE__)

static inline void expect(int got, int wanted, const char *text, int line)
{
    if (got == wanted)
        return;
    patina_io_print("FAILED at line %d: %s is %d, not %d\n", line, text, got, wanted);
    patina_process_exit(1);
}

/* probe.c watches what runs from the one to the other. They differ so that they are not merged. */
__attribute__((noinline, unused)) static void probe_begin(void) { __asm__ volatile("@ begin" ::: "memory"); }
__attribute__((noinline, unused)) static void probe_end(void) { __asm__ volatile("@ end" ::: "memory"); }

static inline patina_time_t from_now(patina_time_t duration) { return patina_time_current() + duration; }

static inline patina_thread_t spawn(int (*entry)(void *), void *argument, unsigned priority)
{
    patina_thread_t thread;
    OK(patina_thread_create(&thread, entry, argument, &(patina_thread_params_t){.priority = priority}));
    return thread;
}

/* A counter, mixed so that neighbouring seeds give unrelated numbers. */
static inline uint32_t random_next(uint32_t *state)
{
    uint32_t value = *state += 0x9E3779B9u;
    value = (value ^ value >> 16) * 0x85EBCA6Bu;
    value = (value ^ value >> 13) * 0xC2B2AE35u;
    return value ^ value >> 16;
}

#endif
