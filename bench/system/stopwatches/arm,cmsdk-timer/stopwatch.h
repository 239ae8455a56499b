/* A counter that a handler can read. This one counts down. */
#ifndef BENCH_STOPWATCH_H
#define BENCH_STOPWATCH_H

#include <stdint.h>

struct stopwatch {
    uint32_t counts, value, reload;
};

static inline void stopwatch_start(volatile struct stopwatch *timer)
{
    timer->value = timer->reload = UINT32_MAX;
    timer->counts = 1;
}

static inline void stopwatch_stop(volatile struct stopwatch *timer) { timer->counts = 0; }
static inline uint32_t stopwatch_read(volatile struct stopwatch *timer) { return timer->value; }
static inline uint32_t stopwatch_ticks(uint32_t earlier, uint32_t later) { return earlier - later; }

#endif
