#include "ledger.h"

#define PERIOD PATINA_MS(1)

int main(void)
{
    volatile struct ledger *ledger = open_ledger();
    wait_for_load(ledger);
    for (patina_time_t release = in(PERIOD);; release += PERIOD) {
        OK(patina_thread_sleep_until(release));
        patina_time_t delay = patina_time_current() - release;
        if (delay > ledger->latest_start)
            ledger->latest_start = delay;
        spin_until(in(PERIOD / 50));
        ledger->missed += patina_time_current() > release + PERIOD;
        ledger->periods++;
    }
}
