/* Each thread holds one mutex and waits for the next. The scheduler has to pass every change down that chain.
 */
#include "neighbour.h"

static patina_mutex_t mutexes[THREADS];

static int hold(void *argument)
{
    patina_mutex_t *own = argument;
    must(patina_mutex_lock(own));
    return own == mutexes ? patina_thread_sleep_until(PATINA_FOREVER) : patina_mutex_lock(own - 1);
}

int main(void)
{
    for (int i = 0; i < THREADS; i++) {
        must(patina_mutex_create(&mutexes[i], 0));
        spawn(hold, &mutexes[i], (patina_thread_params_t){.priority = 1});
        patina_thread_sleep_until(patina_time_current() + PATINA_MS(2));
    }
    for (;;) {
        for (patina_time_t end = await_episode(), now; (now = patina_time_current()) < end;)
            patina_mutex_lock_until(&mutexes[THREADS - 1], now + KNACK * 400);
    }
}
