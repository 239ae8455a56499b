/* The least urgent of all, it starts a server just before each episode. */
#include "neighbour.h"

int main(void)
{
    for (;;) {
        const struct episode *episode = next_episode();
        patina_process_t server;
        patina_thread_sleep_until(episode->start - 3 * PERIOD);
        must(patina_process_create(&server, "started", 0));
        patina_thread_sleep_until(episode->end);
        must(patina_process_kill(server));
        must(patina_process_join(server, NULL));
    }
}
