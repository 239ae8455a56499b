/* What the neighbours share. Each takes all the time that it can get in every episode, in a way of its own.
 * The script defines PRIORITY, LEAD and a KNACK that varies that way. */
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

/* Gives the episode's end. Waking LEAD before it starts a period that ends just as its budget is spent. */
INLINE patina_time_t await_episode(void)
{
    const struct episode *episode = next_episode();
    patina_thread_sleep_until(episode->start - LEAD);
    patina_thread_sleep_until(episode->start);
    return episode->end;
}

#endif
