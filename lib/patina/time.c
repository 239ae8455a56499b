#include <runtime/runtime.h>

#define NANOSECONDS_PER_SECOND 1000000000u

patina_time_t patina_time_current(void) { return clock_now(); }

patina_time_t patina_time_create(uint64_t seconds, uint64_t nanoseconds)
{
    if (seconds > PATINA_FOREVER / NANOSECONDS_PER_SECOND)
        return PATINA_FOREVER;
    return patina_time_add(seconds * NANOSECONDS_PER_SECOND, nanoseconds);
}

patina_time_t patina_time_add(patina_time_t a, patina_time_t b) { return a + b < a ? PATINA_FOREVER : a + b; }
patina_time_t patina_time_sub(patina_time_t a, patina_time_t b) { return a < b ? 0 : a - b; }
