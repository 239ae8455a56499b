/* The rows. Each runs on the runner's main thread, fills the series, and leaves nothing behind. */
#ifndef BENCH_ROWS_H
#define BENCH_ROWS_H

#include "common.h"
#include "peer.h"

struct row {
    const char *name;
    void (*run)(patina_series_t *series, const struct row *row);
    unsigned receiver, sender; /* the priorities of the threads that stop and start a sample */
    struct route route;
    size_t most_samples; /* 0 for no limit */
};

typedef void row_function(patina_series_t *series, const struct row *row);

row_function time_known_loops, time_invocation, time_thread_switch, time_process_switch, time_restart;
row_function time_free_mutex, time_free_semaphore, time_held_mutex, time_held_semaphore;
row_function time_event, time_channel, time_timer, time_release, time_interrupt;

/* The handler of the `timer` row, which the crowd's timers share. */
extern patina_event_t timer_handler;

/* The hostile components are running, and take the place of a spinning L. */
extern const bool under_load;

void gather_crowd(unsigned threads, unsigned timers);

#endif
