/* It never lowers the line. */
#include "ticker.h"

int handler(volatile uint32_t *, struct tally *tally)
{
    tally->count++;
    return 0;
}
