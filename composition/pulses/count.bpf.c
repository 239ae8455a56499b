#include "pulses.h"

/* Any result but 0 wakes the thread that waits for the device. */
int handler(volatile struct timer *timer, struct tally *tally)
{
    timer->interrupt = 1;
    return ++tally->pulses % PULSES_IN_BATCH == 0;
}
