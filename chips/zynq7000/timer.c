/* The Cortex-A9's global timer: the clock, and its comparator as the one-shot alarm. ticks.h arms it. */
#include "zynq.h"
#include <chip/port.h>

static volatile uint32_t *timer(uint32_t offset) { return device_register(GLOBAL_TIMER, offset); }

void timer_init(void)
{
    *device_register(PRIVATE_TIMER, TIMER_CONTROL) = 0; /* U-Boot leaves it running. */
    *timer(TIMER_CONTROL) = 0;
    *timer(TIMER_COUNT) = 0;
    *timer(TIMER_COUNT + 4) = 0;
    timer_disarm();
}

uint64_t timer_ticks(void)
{
    for (;;) {
        uint32_t high = *timer(TIMER_COUNT + 4), low = *timer(TIMER_COUNT);
        if (high == *timer(TIMER_COUNT + 4))
            return (uint64_t)high << 32 | low;
    }
}

/* The comparator is moved on before the flag is cleared: erratum 740657. The flag must be clear for
 * the next alarm to make an edge. */
void timer_disarm(void)
{
    *timer(TIMER_CONTROL) = TIMER_COUNTS;
    *timer(TIMER_COMPARE + 4) = UINT32_MAX;
    *timer(TIMER_FIRED) = 1;
}
