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
    bool wakes;          /* its samples start while something else runs, so its worst case takes many */
};

typedef void row_function(patina_series_t *series, const struct row *row);

/* Weak, since a small system links only the rows that it runs. */
__attribute__((weak)) row_function time_known_loops, time_invocation, time_thread_switch, time_process_switch,
    time_restart, time_free_mutex, time_free_semaphore, time_held_mutex, time_held_semaphore, time_event,
    time_channel, time_timer, time_release, time_interrupt, time_interrupt_of_peer, time_led,
    time_priority_change, time_preemption_lock, time_lockable_switch, time_freertos_yield,
    time_freertos_free_mutex, time_freertos_held_mutex, time_freertos_semaphore, time_freertos_queue,
    time_freertos_notification, time_freertos_interrupt, time_first_store, time_absorbed_interrupt;

void time_delayed_interrupts(patina_series_t *series);

#endif
