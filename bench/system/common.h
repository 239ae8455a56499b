/* What all the benchmark's components share. */
#ifndef BENCH_COMMON_H
#define BENCH_COMMON_H

#include "variant.h"
#include <patina/measure.h>

/* The region that the components share. */
struct shared {
    patina_series_t series;
    patina_time_t release; /* of both threads of a yield row: under EDF only equal deadlines take turns */
    volatile bool starter_waits;
    uint32_t work_done;           /* the load's chores, or the crowd's wake-ups */
    volatile uint32_t idle_turns; /* of a thread that runs only when the load does not */
};

/* A row whose calls fail would time the wrong thing. */
#define MUST(call) must((call), __FILE_NAME__, __LINE__)

static inline int must(int result, const char *file, int line)
{
    if (__builtin_expect(result < 0, 0)) {
        patina_io_print("%s:%d: error %d\n", file, line, result);
        __builtin_trap();
    }
    return result;
}

static inline patina_thread_t spawn(int (*entry)(void *), void *argument, unsigned priority)
{
    patina_thread_t thread;
    patina_thread_params_t params = params_of(priority);
    MUST(patina_thread_create(&thread, entry, argument, &params));
    return thread;
}

static inline void dismiss(patina_thread_t thread)
{
    MUST(patina_thread_kill(thread));
    MUST(patina_thread_join(thread, NULL));
}

/* Less urgent work. Under load, the hostile components take its place. */
static inline int spin(void *)
{
    while (!UNDER_LOAD)
        use_fpu();
    return 0;
}

static inline void sleep_for(patina_time_t duration)
{
    MUST(patina_thread_sleep_until(patina_time_add(patina_time_current(), duration)));
}

static inline struct shared *map_shared(void)
{
    static void *address;
    size_t size;
    if (!address)
        MUST(patina_mem_shared_map_named("series", &address, &size));
    return address;
}

/* The FPU is with the thread that starts a sample, and the sample includes getting it for the other. */
static inline void start_sample(patina_series_t *series)
{
    use_fpu();
    patina_measure_start(series);
}

static inline bool stop_sample(patina_series_t *series)
{
    use_fpu();
    return patina_measure_stop(series);
}

#endif
