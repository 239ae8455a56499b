/* What all the benchmark's components share. */
#ifndef BENCH_COMMON_H
#define BENCH_COMMON_H

#include <patina.h>
#include <patina/measure.h>

/* The priorities of L and H. */
enum { LOW = 30, HIGH = 40 };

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
    MUST(patina_thread_create(&thread, entry, argument, &(patina_thread_params_t){.priority = priority}));
    return thread;
}

static inline void dismiss(patina_thread_t thread)
{
    MUST(patina_thread_kill(thread));
    MUST(patina_thread_join(thread, NULL));
}

static inline void sleep_for(patina_time_t duration)
{
    MUST(patina_thread_sleep_until(patina_time_add(patina_time_current(), duration)));
}

static inline patina_series_t *shared_series(void)
{
    void *address;
    size_t size;
    MUST(patina_mem_shared_map_named("series", &address, &size));
    return address;
}

#endif
