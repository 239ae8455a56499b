/* Runs out of budget while it holds the store's mutexes. */
#include "neighbour.h"
#include "store.h"

int main(void)
{
    for (;;) {
        for (patina_time_t end = await_episode(); is_before(end);)
            store_hold(KNACK % MUTEXES, HOLD);
    }
}
