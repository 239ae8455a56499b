/* The Cortex-A9's global timer: the clock, and its comparator as the one-shot alarm. */
#include "platform.h"
#include "zynq.h"

struct global_timer {
    volatile uint32_t count_low, count_high, control, fired, compare_low, compare_high;
};

enum { TIMER_COUNTS = 1, TIMER_COMPARES = 2, TIMER_INTERRUPTS = 4, PRIVATE_TIMER_CONTROL = 0x08 };

static struct global_timer *const timer = (struct global_timer *)GLOBAL_TIMER;

void timer_init(void)
{
    *device_register(PRIVATE_TIMER, PRIVATE_TIMER_CONTROL) = 0; /* U-Boot leaves it running. */
    timer->control = 0;
    timer->count_low = 0;
    timer->count_high = 0;
    timer_disarm();
}

uint64_t timer_ticks(void)
{
    for (;;) {
        uint32_t high = timer->count_high, low = timer->count_low;
        if (high == timer->count_high)
            return (uint64_t)high << 32 | low;
    }
}

/* The comparator is moved on before the flag is cleared: erratum 740657. The flag must be clear for
 * the next alarm to make an edge. */
void timer_disarm(void)
{
    timer->control = TIMER_COUNTS;
    timer->compare_high = UINT32_MAX;
    timer->fired = 1;
}

/* An alarm in the past rings at once. */
void timer_arm(uint64_t ticks)
{
    timer_disarm();
    timer->compare_low = (uint32_t)ticks;
    timer->compare_high = (uint32_t)(ticks >> 32);
    timer->control = TIMER_COUNTS | TIMER_COMPARES | TIMER_INTERRUPTS;
}
