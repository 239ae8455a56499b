#include "ticker.h"

int handler(volatile uint32_t *timer, struct tally *tally)
{
    ticker_clear(timer);
    return ++tally->count == tally->wake_at;
}
