/* The one barrier that a driver cannot make by itself. */
#include "platform.h"

int call_dma_sync(const struct capability *, uint32_t *, struct frame *)
{
    soc_drain_writes();
    return 0;
}
