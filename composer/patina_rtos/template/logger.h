/* What the logger offers to other components. They call it like any C function. */
#ifndef LOGGER_H
#define LOGGER_H

#include <stdint.h>

/* Readings above the limit are flagged. Returns 0, or a negative errno value. */
int logger_set_limit(int32_t limit);

#endif
