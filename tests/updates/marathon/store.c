/* Each run takes all that it can get, and gives nothing back. */
#include "ledger.h"
#include <stdlib.h>

static int sleep_for_ever(void *) { return patina_thread_sleep_until(PATINA_FOREVER); }

static unsigned hoard(void)
{
    unsigned taken = 0;
    while (patina_thread_create(&(patina_thread_t){0}, sleep_for_ever, NULL, NULL) == 0)
        taken++;
    for (patina_timer_t timer; patina_timer_create(&timer) == 0;)
        taken++;
    for (patina_event_t event; patina_event_create(&event) == 0;)
        taken++;
    while (patina_channel_create(&(patina_channel_t){0}, NULL, 4, 2) == 0)
        taken++;
    static void *volatile block;
    while ((block = malloc(256)))
        taken++;
    return taken;
}

int main(void)
{
    patina_time_t began = patina_time_current();
    volatile struct ledger *ledger = open_ledger();
    patina_endpoint_t numbers;
    OK(patina_channel_retrieve_recv(&numbers, "numbers"));
    ledger->slot_began = began;
    ledger->hoard = hoard();
    ledger->runs++;
    if (!CRASHES)
        OK(patina_update_confirm());
    for (unsigned number; patina_channel_recv_until(&numbers, &number, sizeof number, PATINA_FOREVER) > 0;) {
        EQUAL(number, ledger->received++);
        if (CRASHES)
            __builtin_trap();
    }
    return 1;
}
