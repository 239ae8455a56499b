/* The cycle counter, which the kernel opens only on a board that asks for it. */
#ifndef ARCH_CYCLES_H
#define ARCH_CYCLES_H

#include <stdbool.h>
#include <stdint.h>

static inline bool cycles_are_open(void)
{
    uint32_t user_enable;
    __asm__("mrc p15, 0, %0, c9, c14, 0" : "=r"(user_enable));
    return user_enable & 1;
}

/* The barriers keep the code that is timed on its own side of the read. */
static inline uint32_t cycles_now(void)
{
    uint32_t cycles;
    __asm__ volatile("isb\n mrc p15, 0, %0, c9, c13, 0\n isb" : "=r"(cycles) : : "memory");
    return cycles;
}

#endif
