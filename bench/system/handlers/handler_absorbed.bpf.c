#include "tally.h"
#include <raiser.h>

int handler(volatile struct raiser *raiser, struct tally *tally)
{
    raiser_lower(raiser);
    tally->edges++;
    return 0;
}
