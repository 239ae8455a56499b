/* A timer that interrupts at a steady rate: Cadence's on the Zynq, and CMSDK's on the MPS2. */
#ifndef TICKER_H
#define TICKER_H

#include <stdint.h>

struct tally {
    uint32_t count, wake_at, copied;
    uint32_t scratch[61];
};

enum child_role { LEAVES, IS_STUCK, TOUCHES_NOTHING };

#if IS_ZYNQ
#define FIRST_NAME  "ttc0"
#define SECOND_NAME "ttc1"
enum { TICKS_IN_US = 133, CONTROL = 0x0C / 4, INTERVAL = 0x24 / 4, STATUS = 0x54 / 4, ENABLE = 0x60 / 4 };

static inline void ticker_clear(volatile uint32_t *timer) { (void)timer[STATUS]; }
static inline void ticker_stop(volatile uint32_t *timer) { timer[CONTROL] = 1; }

static inline void ticker_start(volatile uint32_t *timer, uint32_t microseconds)
{
    timer[INTERVAL] = microseconds * TICKS_IN_US - 1;
    timer[ENABLE] = 1;
    timer[CONTROL] = 0x12;
}
#else
#define FIRST_NAME  "timer0"
#define SECOND_NAME "timer1"
enum { TICKS_IN_US = 25, CONTROL = 0, VALUE = 1, RELOAD = 2, STATUS = 3 };

static inline void ticker_clear(volatile uint32_t *timer) { timer[STATUS] = 1; }
static inline void ticker_stop(volatile uint32_t *timer) { timer[CONTROL] = 0; }

static inline void ticker_start(volatile uint32_t *timer, uint32_t microseconds)
{
    timer[VALUE] = timer[RELOAD] = microseconds * TICKS_IN_US - 1;
    timer[CONTROL] = 9;
}
#endif

#endif
