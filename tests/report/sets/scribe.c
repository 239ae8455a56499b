/* Prints the results once all sets are over, and so ends the system. */
#include "episodes.h"

int main(void)
{
    const uint32_t *results = map_results();
    patina_thread_sleep_until(episodes[episode_count - 1].end + 4 * QUIET);
    for (uint32_t number = 0; number < task_count; number++)
        patina_io_print("%u took %u\n", (unsigned)number, (unsigned)results[number]);
    return 0;
}
