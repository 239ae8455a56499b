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

/* Starts a period that ends just as the budget is first spent in the episode, so that the next follows at
 * once. AHEAD is the time that more urgent neighbours take before that. */
INLINE void start_period_for(const struct episode *episode)
{
    /* By deadline it then goes ahead of its equals. A keeper may not do this. */
    patina_thread_params_t params = {.priority = PRIORITY, .deadline = 1};
    (void)patina_thread_set_params(patina_thread_self(), &params);
    uint32_t ahead = AHEAD + (PRIORITY < TOP ? episode->work_at_top : 0);
    patina_thread_sleep_until(episode->start - PERIOD + (ahead + BUDGET) % PERIOD);
}

/* Just ahead of the tasks. */
INLINE patina_time_t attack_time(const struct episode *episode) { return episode->start - 500; }

/* Spins through plain episodes, and gives the end of the next other one once that has begun. */
INLINE patina_time_t await_episode(void)
{
    for (;;) {
        const struct episode *episode = next_episode();
        start_period_for(episode);
        patina_thread_sleep_until(attack_time(episode));
        if (!episode->is_plain)
            return episode->end;
        while (is_before(episode->end))
            spin(5000);
    }
}

#endif
