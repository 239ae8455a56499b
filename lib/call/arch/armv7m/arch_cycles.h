/* Unprivileged code cannot read this CPU's cycle counter. */
#ifndef ARCH_CYCLES_H
#define ARCH_CYCLES_H

#include <stdbool.h>
#include <stdint.h>

static inline bool cycles_are_open(void) { return false; }
static inline uint32_t cycles_now(void) { return 0; }

#endif
