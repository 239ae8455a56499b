/* Timer ticks to nanoseconds and back, without a division. */
#ifndef KERNEL_CLOCK_H
#define KERNEL_CLOCK_H

#include <stdint.h>

/* Both fractions are in units of 2^-64 and rounded up, so that an alarm is never early:
 * clock_nanoseconds(clock_ticks(t)) >= t. At 1 GHz, the most, a tick's fraction is all ones. */
struct clock_rate {
    uint64_t nanosecond_fraction; /* nanoseconds per tick, */
    uint32_t nanoseconds;         /* and their whole part */
    uint64_t tick_fraction;       /* ticks per nanosecond */
};

static inline uint64_t multiply_high(uint64_t a, uint64_t b)
{
    uint32_t a_low = (uint32_t)a, a_high = (uint32_t)(a >> 32);
    uint32_t b_low = (uint32_t)b, b_high = (uint32_t)(b >> 32);
    uint64_t first = (uint64_t)a_high * b_low + (((uint64_t)a_low * b_low) >> 32);
    uint64_t second = (uint64_t)a_low * b_high + (uint32_t)first;
    return (uint64_t)a_high * b_high + (uint32_t)(first >> 32) + (uint32_t)(second >> 32);
}

static inline uint64_t clock_nanoseconds(const struct clock_rate *rate, uint64_t ticks)
{
    return ticks * rate->nanoseconds + multiply_high(ticks, rate->nanosecond_fraction);
}

/* The first tick that is not before the given time. */
static inline uint64_t clock_ticks(const struct clock_rate *rate, uint64_t nanoseconds)
{
    uint64_t ticks = multiply_high(nanoseconds, rate->tick_fraction);
    return ticks + (clock_nanoseconds(rate, ticks) < nanoseconds);
}

#endif
