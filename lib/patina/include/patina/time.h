/* Time, in nanoseconds: an instant since boot, or a duration. */
#ifndef PATINA_TIME_H
#define PATINA_TIME_H

#include <stdint.h>

typedef uint64_t patina_time_t;

#define PATINA_FOREVER UINT64_MAX
#define PATINA_US(n)   ((patina_time_t)(n)*1000u)
#define PATINA_MS(n)   ((patina_time_t)(n)*1000000u)

patina_time_t patina_time_current(void);

/* Results are clamped to the range from 0 to PATINA_FOREVER. */
patina_time_t patina_time_create(uint64_t seconds, uint64_t nanoseconds);
patina_time_t patina_time_add(patina_time_t a, patina_time_t b);
patina_time_t patina_time_sub(patina_time_t a, patina_time_t b);

#endif
