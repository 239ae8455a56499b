/* A semaphore has no owner to lend priority to, so the urgent thread waits for the busy one too.
 * A mutex has, and the wait is no longer than the critical section. */
#include <patina.h>
#include <stdio.h>
#include <stdlib.h>

enum priority { BUSY = 20, URGENT = 30, STARTER = 40 }; /* main() is the background, at 10 */

struct lock {
    const char *name;
    int (*acquire)(void), (*release)(void);
};

static patina_semaphore_t semaphore;
static patina_mutex_t mutex;
static patina_thread_t urgent_thread, busy_thread;

static int take(void) { return patina_semaphore_take(&semaphore); }
static int give(void) { return patina_semaphore_give(&semaphore); }
static int lock(void) { return patina_mutex_lock(&mutex); }
static int unlock(void) { return patina_mutex_unlock(&mutex); }

static void must(int error)
{
    if (error)
        abort();
}

static void compute_for(patina_time_t duration)
{
    for (patina_time_t end = patina_time_current() + duration; patina_time_current() < end;) {
    }
}

static int busy(void *unused)
{
    compute_for(PATINA_MS(20));
    return 0;
}

static int urgent(void *arg)
{
    const struct lock *shared = arg;
    patina_time_t began = patina_time_current();
    must(shared->acquire());
    printf("with a %s the urgent thread waited %.1f ms\n", shared->name,
           (patina_time_current() - began) / 1e6);
    return shared->release();
}

static int start_both(void *shared)
{
    must(patina_thread_create(&busy_thread, busy, NULL, &(patina_thread_params_t){.priority = BUSY}));
    return patina_thread_create(&urgent_thread, urgent, shared,
                                &(patina_thread_params_t){.priority = URGENT});
}

static void contend_for(struct lock shared)
{
    patina_thread_t starter;
    must(shared.acquire());
    must(patina_thread_create(&starter, start_both, &shared, &(patina_thread_params_t){.priority = STARTER}));
    compute_for(PATINA_MS(1));
    must(shared.release());
    must(patina_thread_join(starter, NULL));
    must(patina_thread_join(urgent_thread, NULL));
    must(patina_thread_join(busy_thread, NULL));
}

int main(void)
{
    must(patina_semaphore_create(&semaphore, 1, 1));
    must(patina_mutex_create(&mutex, 0));
    contend_for((struct lock){"semaphore", take, give});
    contend_for((struct lock){"mutex", lock, unlock});
    return 0;
}
