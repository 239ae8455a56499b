/* Two equals that yield to each other: one starts each sample, and the other stops it. */
#ifndef BENCH_YIELDS_H
#define BENCH_YIELDS_H

#include "common.h"

/* Under load both sleep before a round, and meet again whichever wakes first. */
static inline int yield_forever(void *argument)
{
    struct shared *shared = argument;
    MUST(patina_thread_sleep_until(shared->release));
    for (;;) {
        if (UNDER_LOAD) {
            let_load_run();
            for (shared->starter_waits = true; shared->starter_waits;)
                patina_thread_yield();
        }
        start_sample(&shared->series);
        patina_thread_yield();
    }
    return 0;
}

static inline void stop_after_yields(struct shared *shared)
{
    MUST(patina_thread_sleep_until(shared->release));
    do {
        if (UNDER_LOAD) {
            let_load_run();
            while (!shared->starter_waits)
                patina_thread_yield();
            shared->starter_waits = false;
        }
        patina_thread_yield();
    } while (stop_sample(&shared->series));
}

static inline struct shared *prepare_yields(void)
{
    struct shared *shared = map_shared();
    shared->release = patina_time_current() + PATINA_MS(5 * SLOWNESS);
    shared->starter_waits = false;
    return shared;
}

static inline void yield_to_a_thread(unsigned priority)
{
    struct shared *shared = prepare_yields();
    patina_thread_t equal = spawn(yield_forever, shared, priority);
    stop_after_yields(shared);
    dismiss(equal);
}

#endif
