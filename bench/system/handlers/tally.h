/* The state of both handlers. */
#include <stdint.h>

struct tally {
    uint32_t edges, stamp;
};
