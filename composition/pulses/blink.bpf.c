#include "pulses.h"

/* As count.bpf.c, and two LEDs show the count. */
int handler(volatile struct timer *timer, struct tally *tally, volatile uint32_t *leds)
{
    timer->interrupt = 1;
    *leds = ++tally->pulses / 128 % 4;
    return tally->pulses % PULSES_IN_BATCH == 0;
}
