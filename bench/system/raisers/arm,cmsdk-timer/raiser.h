/* A CMSDK timer. A store of its last tick raises its interrupt one tick later, which the sample includes. */
#ifndef BENCH_RAISER_H
#define BENCH_RAISER_H

#include <stdbool.h>
#include <stdint.h>

struct raiser {
    uint32_t control, value, reload, interrupt;
};

enum { CONTROL_COUNTS = 1 << 0, CONTROL_INTERRUPTS = 1 << 3, LAST_TICK = 1, DELAY_TICKS = 15001 };

static inline void raiser_prepare(volatile struct raiser *timer)
{
    timer->reload = UINT32_MAX;
    timer->value = UINT32_MAX;
    timer->interrupt = 1;
    timer->control = CONTROL_COUNTS | CONTROL_INTERRUPTS;
}

static inline void raiser_raise(volatile struct raiser *timer) { timer->value = LAST_TICK; }
static inline void raiser_lower(volatile struct raiser *timer) { timer->interrupt = 1; }

static inline bool raiser_is_raised(volatile struct raiser *timer)
{
    return timer->value <= LAST_TICK || timer->interrupt;
}

static inline void raiser_raise_later(volatile struct raiser *timer) { timer->value = DELAY_TICKS; }
static inline bool raiser_has_come(volatile struct raiser *timer) { return timer->interrupt; }

static inline void raiser_rearm(volatile struct raiser *timer)
{
    raiser_lower(timer);
    (void)raiser_has_come(timer);
}

#endif
