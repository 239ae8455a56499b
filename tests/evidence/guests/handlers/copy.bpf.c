#include "ticker.h"

int handler(volatile uint32_t *timer, struct tally *tally, volatile uint32_t *other)
{
    ticker_clear(timer);
    tally->copied = other[OTHER_REGISTER];
    tally->count++;
    return 0;
}
