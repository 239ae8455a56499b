#include "../check.h"
#include "parts.h"
#include <math.h>

static const patina_time_t constants[] = {PATINA_MS(3), PATINA_MS(0.25), PATINA_US(1.0 / 3), PATINA_MS(-0.5)};

/* As a constant, and as a value that the compiler cannot know. */
#define BOTH_WAYS(macro, value, expected)                                                                    \
    (EQUAL(macro(value), expected), EQUAL(macro((volatile __typeof__(value)){value}), expected))

void check_durations(void)
{
    OK(memcmp(constants, (patina_time_t[]){3000000, 250000, 333, 0}, sizeof constants));
    BOTH_WAYS(PATINA_US, 62.5, 62500);
    BOTH_WAYS(PATINA_US, 1.001, 1001);
    BOTH_WAYS(PATINA_US, 0.0004, 0);
    BOTH_WAYS(PATINA_US, 0.0006, 1);
    BOTH_WAYS(PATINA_MS, 0.7f, 700000);
    BOTH_WAYS(PATINA_MS, 4000.25L, 4000250000);
    BOTH_WAYS(PATINA_MS, 12345678901234.5, 12345678901234500000u);
    BOTH_WAYS(PATINA_US, 18446744073709551u, 18446744073709551000u);
    BOTH_WAYS(PATINA_MS, 5000, 5000000000);
    BOTH_WAYS(PATINA_MS, -2, -2000000);
    BOTH_WAYS(PATINA_MS, -2.0, 0);
    BOTH_WAYS(PATINA_MS, NAN, 0);
    BOTH_WAYS(PATINA_MS, 1e14, PATINA_FOREVER);
    BOTH_WAYS(PATINA_US, INFINITY, PATINA_FOREVER);

#pragma GCC diagnostic ignored "-Wpointer-to-int-cast"
    EQUAL(PATINA_MS((void *)3), 3000000);

    int whole = 1;
    float fraction = 1.5f;
    EQUAL(PATINA_MS(whole++), 1000000);
    EQUAL(PATINA_MS(fraction++), 1500000);
    CHECK(whole == 2 && fraction == 2.5f);
}
