#include "ledger.h"

int main(void)
{
    volatile struct ledger *ledger = open_ledger();
    patina_endpoint_t numbers;
    OK(patina_channel_retrieve_send(&numbers, "numbers"));
    wait_for_load(ledger);
    for (unsigned next = 0;; ledger->sent = ++next) {
        nap(PATINA_US(137));
        OK(patina_channel_send(&numbers, &next, sizeof next));
    }
}
