/* A task set is tried in episodes, far enough apart for every budget's period to start anew. Each aims at the
 * worst response of one task. The generator writes the tables. */
#ifndef EPISODES_H
#define EPISODES_H

#include "../timing.h"
#include <stdbool.h>

#define MUTEXES          12
#define BUDGETED_MUTEXES 2             /* the last, which are held by those that run out of budget */
#define QUIET            PATINA_MS(20) /* around a set, for its threads to come and go */
#define MOST_TASKS       12

struct episode {
    patina_time_t start, end;
    uint32_t work_at_top; /* of the tasks that go ahead of a neighbour below TOP */
    bool is_plain;        /* The neighbours only compute, which is the quickest way to spend a budget. */
};

struct task {
    uint32_t number; /* in the whole system */
    patina_thread_params_t params;
    uint32_t period, spin, pieces;
    uint32_t mutex, hold, holds; /* its own mutex, and how long and how often a job holds that */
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
extern const uint32_t set_count, task_count;

/* Each task's worst response. A task that printed would share the console's lock with its neighbours. */
INLINE uint32_t *map_results(void)
{
    void *results;
    size_t size;
    must(patina_mem_shared_map_named("results", &results, &size));
    return results;
}

#endif
