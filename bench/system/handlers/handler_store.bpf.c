#include "tally.h"
#include <raiser.h>
#include <stopwatch.h>

int handler(volatile struct raiser *raiser, volatile struct tally *tally,
            volatile struct stopwatch *stopwatch)
{
    tally->stamp = stopwatch_read(stopwatch);
    raiser_lower(raiser);
    tally->edges++;
    return 0;
}
