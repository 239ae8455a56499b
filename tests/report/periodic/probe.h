/* What the generated programs share: work of a known length, and a gauge of the stack. */
#ifndef PROBE_H
#define PROBE_H

#include <patina.h>
#include <stdint.h>

#define START  PATINA_MS(200) /* well after the boot */
#define END    (START + PATINA_MS(40))
#define SILENT (END + PATINA_MS(500)) /* nobody prints before this */

#define PAINT       0x5AC3A55CU
#define PAINT_WORDS 3000

#define INLINE static inline __attribute__((always_inline))

/* One instruction takes one nanosecond. */
INLINE void spin(uint32_t nanoseconds)
{
    uint32_t rounds = nanoseconds / 2 + 1;
    __asm__ volatile("1: subs %0, %0, #1\n bne 1b" : "+r"(rounds) : : "cc");
}

INLINE volatile uint32_t *stack_top(void) { return (volatile uint32_t *)__builtin_thread_pointer(); }

INLINE void paint_stack(void)
{
    volatile uint32_t *in_use = NULL;
    __asm__ volatile("mov %0, sp" : "=r"(in_use));
    for (volatile uint32_t *word = stack_top() - PAINT_WORDS; word < in_use; word++)
        *word = PAINT;
}

INLINE int high_water_mark(void)
{
    volatile uint32_t *word = stack_top() - PAINT_WORDS;
    while (*word == PAINT)
        word++;
    return (int)(stack_top() - word) * 4;
}

#endif
