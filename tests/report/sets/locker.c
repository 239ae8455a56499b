/* Runs out of budget while it holds the store's mutexes, in a plain episode just after taking one. */
#include "neighbour.h"
#include "store.h"

int main(void)
{
    for (;;) {
        const struct episode *episode = next_episode();
        start_period_for(episode);
        patina_thread_sleep_until(attack_time(episode));
        for (uint32_t budgets = 2; is_before(episode->end); budgets = 1) {
            spin(episode->is_plain * (budgets * BUDGET - PATINA_US(6)));
            store_hold(MUTEXES - 1, HOLD);
        }
    }
}
