/* The kernel's conversions of time, against 128-bit division, for up to 146 years of uptime.
 * Arguments: seed, hertz, and the three members of struct clock_rate. */
#include "property.h"
#include <kernel/clock.h>

#define SECOND 1000000000u

typedef unsigned __int128 wide;

static uint64_t hertz;
static struct clock_rate rate;

static void check_time(uint64_t time)
{
    uint64_t ticks = (uint64_t)((wide)time * hertz / SECOND),
             exact = (uint64_t)((wide)ticks * SECOND / hertz);
    uint64_t shown = clock_nanoseconds(&rate, ticks);
    CHECK(shown == exact || shown == exact + 1);
    CHECK(clock_nanoseconds(&rate, ticks + 1) > shown);

    uint64_t alarm = clock_ticks(&rate, time);
    CHECK(clock_nanoseconds(&rate, alarm) >= time);
    CHECK(alarm == 0 || clock_nanoseconds(&rate, alarm - 1) < time);
}

int main(int argc, char **argv)
{
    seed_from(argc, argv);
    CHECK(argc == 6);
    hertz = strtoull(argv[2], NULL, 0);
    rate = (struct clock_rate){.nanoseconds = (uint32_t)strtoul(argv[3], NULL, 0),
                               .nanosecond_fraction = strtoull(argv[4], NULL, 0),
                               .tick_fraction = strtoull(argv[5], NULL, 0)};
    for (int step = 0; step < 20000; step++) {
        uint64_t a = any64() | -(uint64_t)one_in(8), b = any64() | -(uint64_t)one_in(8);
        CHECK(multiply_high(a, b) == (uint64_t)((wide)a * b >> 64));

        uint64_t time = any64() >> (2 + below(62));
        check_time(time);
        /* Rounding errors show where the exact result is whole, and at carries. */
        check_time(time / SECOND * SECOND + below(3) - (time >= SECOND));
        check_time(((uint64_t)1 << (3 + below(59))) + below(16) - 8);
    }
}
