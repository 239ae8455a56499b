/* Mutexes and semaphores. The uncontended rows check their calls once, outside the samples. */
#include "rows.h"

static patina_mutex_t mutex;
static patina_semaphore_t semaphore;
static patina_semaphore_t held; /* L gives it to wake H once it holds the lock */
static volatile bool finished;

void time_free_mutex(patina_series_t *series, const struct row *)
{
    MUST(patina_mutex_create(&mutex, 0));
    MUST(patina_mutex_lock(&mutex));
    MUST(patina_mutex_unlock(&mutex));
    do {
        let_load_run();
        start_sample(series);
        patina_mutex_lock(&mutex);
        patina_mutex_unlock(&mutex);
    } while (stop_sample(series));
    MUST(patina_mutex_destroy(&mutex));
}

void time_free_semaphore(patina_series_t *series, const struct row *)
{
    MUST(patina_semaphore_create(&semaphore, 1, 1));
    MUST(patina_semaphore_take(&semaphore));
    MUST(patina_semaphore_give(&semaphore));
    do {
        let_load_run();
        start_sample(series);
        patina_semaphore_take(&semaphore);
        patina_semaphore_give(&semaphore);
    } while (stop_sample(series));
    MUST(patina_semaphore_destroy(&semaphore));
}

static patina_thread_t begin_holder(int (*hold)(void *), const struct row *row)
{
    finished = false;
    MUST(patina_semaphore_create(&held, 0, 1));
    return spawn(hold, NULL, row->sender);
}

static void end_holder(patina_thread_t holder)
{
    finished = true;
    MUST(patina_thread_join(holder, NULL));
    MUST(patina_semaphore_destroy(&held));
}

static inline int lock_by(patina_time_t deadline)
{
    return WITH_DEADLINE ? patina_mutex_lock_until(&mutex, deadline) : patina_mutex_lock(&mutex);
}

static int hold_mutex(void *)
{
    while (!finished) {
        let_load_run();
        MUST(patina_mutex_lock(&mutex));
        patina_semaphore_give(&held);
        use_fpu();
        MUST(patina_mutex_unlock(&mutex));
    }
    return 0;
}

void time_held_mutex(patina_series_t *series, const struct row *row)
{
    MUST(patina_mutex_create(&mutex, 0));
    patina_thread_t holder = begin_holder(hold_mutex, row);
    for (bool more = true; more;) {
        MUST(patina_semaphore_take(&held));
        patina_time_t deadline = next_deadline();
        start_sample(series);
        lock_by(deadline);
        int unlocked = patina_mutex_unlock(&mutex);
        more = stop_sample(series);
        MUST(unlocked);
    }
    end_holder(holder);
    MUST(patina_mutex_destroy(&mutex));
}

static inline int take_by(patina_time_t deadline)
{
    return WITH_DEADLINE ? patina_semaphore_take_until(&semaphore, deadline)
                         : patina_semaphore_take(&semaphore);
}

static int hold_semaphore(void *)
{
    while (!finished) {
        let_load_run();
        MUST(patina_semaphore_take(&semaphore));
        patina_semaphore_give(&held);
        use_fpu();
        MUST(patina_semaphore_give(&semaphore));
    }
    return 0;
}

void time_held_semaphore(patina_series_t *series, const struct row *row)
{
    MUST(patina_semaphore_create(&semaphore, 1, 1));
    patina_thread_t holder = begin_holder(hold_semaphore, row);
    for (bool more = true; more;) {
        MUST(patina_semaphore_take(&held));
        patina_time_t deadline = next_deadline();
        start_sample(series);
        take_by(deadline);
        int given = patina_semaphore_give(&semaphore);
        more = stop_sample(series);
        MUST(given);
    }
    end_holder(holder);
    MUST(patina_semaphore_destroy(&semaphore));
}
