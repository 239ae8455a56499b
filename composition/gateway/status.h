/* What the control loop tells the others. It never waits for them. */
#include <stdint.h>

#define TARGET 60000 /* thousandths of a degree */

/* Ten times a second, on the channel "samples". */
struct sample {
    uint32_t milliseconds;
    int32_t water, power;
};

/* In the region "status". A reader tries again if `cycles` has changed meanwhile: the writer is more urgent,
 * so no reader ever runs in the middle of a change. */
struct status {
    uint32_t cycles, missed, worst_response_ns;
    int32_t water, air, power;
};
