#include "../task.h"

enum { LINKS = 40, WAITERS = 40 };
static patina_mutex_t mutexes[LINKS];

static int link_up(void *index)
{
    patina_mutex_t *own = &mutexes[(int)index];
    must(patina_mutex_lock(own));
    return index ? patina_mutex_lock(own - 1) : patina_thread_sleep_until(PATINA_FOREVER);
}

/* The latest to come lends, and is the first to give up. */
static int wait_at_the_end(void *index)
{
    return patina_mutex_lock_until(&mutexes[LINKS - 1], START + 50 * (WAITERS - (int)index));
}

int main(void)
{
    for (int i = 0; i < LINKS + WAITERS; i++) {
        if (i < LINKS)
            must(patina_mutex_create(&mutexes[i], 0));
        spawn(i < LINKS ? link_up : wait_at_the_end, (void *)(i < LINKS ? i : i - LINKS),
              (patina_thread_params_t){.priority = i < LINKS ? 19 : 20});
        patina_thread_sleep_until(patina_time_current() + PATINA_MS(3));
    }
    return patina_thread_sleep_until(PATINA_FOREVER);
}
