/* Whole degrees, from the two bytes that an LM74 sends. */
#include "../../system/check.h"
#include <spi.h>

static inline int read_lm74(unsigned select)
{
    uint8_t bytes[2] = {0};
    int error = spi_exchange(select, bytes, sizeof bytes);
    return error ? error : (bytes[0] << 8 | bytes[1]) >> 7;
}
