/* A task set is tried in episodes, far enough apart for every budget's period to start anew. Each aims at the
 * worst response of one task. The generator writes the tables. */
#ifndef EPISODES_H
#define EPISODES_H

#include "../timing.h"
#include <stdbool.h>

#define MUTEXES 3

struct episode {
    patina_time_t start, end;
};

struct task {
    const char *name;
    patina_thread_params_t params;
    uint32_t period, spin;
    uint32_t hold, first_mutex, holds; /* the length and number of its critical sections */
    bool uses_fpu, uses_timer;
    const int32_t *offsets; /* of its first release, from the start of each episode */
};

struct set {
    uint32_t first_episode, episode_count;
    const struct task *tasks; /* those of this component */
    uint32_t task_count;
};

extern const struct episode episodes[];
extern const uint32_t episode_count;
extern const struct set sets[];
extern const uint32_t set_count;

#endif
