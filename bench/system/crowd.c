/* Threads and timers that are merely present, to show which costs grow with a system's size. */
#include "rows.h"

#define DISTANT patina_time_create(1000000, 0)

enum { STACK = 2048 };

static patina_semaphore_t never;

static int sleep_long(void *number)
{
    return patina_thread_sleep_until(DISTANT + PATINA_MS((uintptr_t)number));
}
static int wait_for_good(void *) { return patina_semaphore_take(&never); }

static int stay_ready(void *)
{
    for (;;) {
    }
    return 0;
}

static void spawn_many(int (*entry)(void *), unsigned count, unsigned highest)
{
    for (uintptr_t i = 0; i < count; i++) {
        patina_thread_t thread;
        patina_thread_params_t params = {.priority = highest - i % highest, .stack_size = STACK};
        MUST(patina_thread_create(&thread, entry, (void *)i, &params));
    }
}

/* Half of the threads sleep and a quarter wait, at every priority. The rest are ready, below L. */
void gather_crowd(unsigned threads, unsigned timers)
{
    MUST(patina_semaphore_create(&never, 0, 1));
    spawn_many(sleep_long, threads / 2, PATINA_PRIORITY_MAX);
    spawn_many(wait_for_good, threads / 4, PATINA_PRIORITY_MAX);
    sleep_for(PATINA_MS(100 * SLOWNESS));
    spawn_many(stay_ready, threads - threads / 2 - threads / 4, LOW - 1);

    for (unsigned i = 0; i < timers; i++) {
        patina_timer_t timer;
        MUST(patina_timer_create(&timer));
        MUST(patina_event_add(timer_handler(), timer.source, 1));
        MUST(patina_timer_start_periodic(timer, DISTANT + PATINA_MS(i), PATINA_MS(1)));
    }
}
