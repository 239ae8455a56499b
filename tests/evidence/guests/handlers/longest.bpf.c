/* As stuck.bpf.c, and nearly as dear as a handler can be. */
#include "ticker.h"

int handler(volatile uint32_t *, volatile struct tally *tally)
{
    for (int i = 0; i < 128; i++)
        tally->scratch[i % 61]++;
    return ++tally->count == tally->wake_at;
}
