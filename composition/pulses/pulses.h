/* What the meter and its handlers share. */
#include <stdint.h>

struct timer {
    uint32_t control, value, reload, interrupt;
};

struct tally {
    uint32_t pulses;
};

#define PULSES_IN_BATCH 512
