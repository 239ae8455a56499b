/* A passive server. Only its keeper ever runs in it. */
#include "started.h"
#include "neighbour.h"

int patina_init(void)
{
    for (patina_time_t end = await_episode(); is_before(end);)
        spin(2000);
    return 0;
}

int started_serve(void) { return 0; }
