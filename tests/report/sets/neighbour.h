/* What the neighbours share. Each takes all the time that it can get in every episode, in a way of its own.
 * The script defines its PRIORITY, BUDGET and PERIOD, and a KNACK that varies that way. */
#ifndef NEIGHBOUR_H
#define NEIGHBOUR_H

#include "episodes.h"

INLINE bool is_before(patina_time_t time) { return patina_time_current() < time; }

INLINE const struct episode *next_episode(void)
{
    patina_time_t now = patina_time_current();
    for (const struct episode *episode = episodes; episode < episodes + episode_count; episode++) {
        if (now < episode->end)
            return episode;
    }
    patina_thread_sleep_until(PATINA_FOREVER);
    abort();
}

/* Waking so long before an episode starts a period that ends just as the budget is spent. */
#define LEAD (PERIOD - BUDGET)

/* Spins through plain episodes, and gives the end of the next other one once that has begun. */
INLINE patina_time_t await_episode(void)
{
    for (;;) {
        const struct episode *episode = next_episode();
        patina_thread_sleep_until(episode->start - LEAD);
        patina_thread_sleep_until(episode->start);
        if (!episode->is_plain)
            return episode->end;
        while (is_before(episode->end))
            spin(5000);
    }
}

#endif
