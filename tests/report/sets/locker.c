/* Runs out of budget while it holds the store's mutexes. */
#include "neighbour.h"
#include "store.h"

int main(void)
{
    for (;;) {
        const struct episode *episode = next_episode();
        patina_thread_sleep_until(episode->start - LEAD);
        patina_thread_sleep_until(episode->start - episode->is_plain * PATINA_US(2));
        while (is_before(episode->end))
            store_hold(MUTEXES - 1, HOLD);
    }
}
