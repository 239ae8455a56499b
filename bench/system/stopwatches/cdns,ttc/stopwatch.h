/* A counter that a handler can read. This one has 16 bits, so it runs only during a sample. */
#ifndef BENCH_STOPWATCH_H
#define BENCH_STOPWATCH_H

#include <stdint.h>

struct stopwatch {
    uint32_t clock[3], control[3], count[3];
};

enum { STOPPED = 1 << 0, FROM_ZERO = 1 << 4 };

static inline void stopwatch_start(volatile struct stopwatch *timer) { timer->control[0] = FROM_ZERO; }
static inline void stopwatch_stop(volatile struct stopwatch *timer) { timer->control[0] = STOPPED; }
static inline uint32_t stopwatch_read(volatile struct stopwatch *timer) { return timer->count[0]; }
static inline uint32_t stopwatch_ticks(uint32_t earlier, uint32_t later)
{
    return (uint16_t)(later - earlier);
}

#endif
