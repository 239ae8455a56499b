/* Many threads wake at one instant, at one priority or at many, and then spin in short slices. */
#include "neighbour.h"

static int take_part(void *)
{
    for (;;) {
        const struct episode *episode = next_episode();
        /* In a plain episode they wake when main has spent two budgets, and so run up a debt. */
        patina_thread_sleep_until(episode->start + episode->is_plain * (AHEAD + 2 * BUDGET + PATINA_US(5)));
        if (episode->is_plain)
            patina_thread_sleep_until(episode->end);
        while (is_before(episode->end)) {
            spin(1000);
            patina_thread_sleep_until(patina_time_current() / 4096 * 4096 + KNACK * 4096);
        }
    }
    return 0;
}

int main(void)
{
    for (unsigned i = 0; i < THREADS; i++) {
        unsigned below = KNACK % 2 * i % PRIORITY;
        spawn(take_part, NULL,
              (patina_thread_params_t){.priority = PRIORITY - below, .slice = KNACK % 3 * 700});
    }
    for (;;)
        patina_thread_sleep_until(await_episode());
}
