/* The most that the scheduler's short cut for an alarm takes on: two priorities are due, the upper has
 * further time-outs, its thread lends to a mutex's owner, and the thread that runs has a slice. */
#include "guest.h"

static patina_time_t instant;
static patina_mutex_t mutex;

static int sleep_past_instant(void *nanoseconds)
{
    patina_time_t due = instant + (uintptr_t)nanoseconds;
    OK(patina_thread_sleep_until(due));
    CHECK(patina_time_current() - due < PATINA_US(20));
    return 0;
}

static int time_out_on_mutex(void *)
{
    CHECK(patina_mutex_lock_until(&mutex, instant + 1) == -ETIMEDOUT);
    CHECK(patina_time_current() - instant < PATINA_US(2));
    return 0;
}

static int spin_past_instant(void *)
{
    while (patina_time_current() < instant + PATINA_US(100)) {
    }
    return 0;
}

static void ring(patina_time_t slice)
{
    instant = from_now(PATINA_MS(1));
    patina_thread_t threads[] = {
        spawn(sleep_past_instant, (void *)60000, 50), spawn(sleep_past_instant, (void *)40000, 40),
        spawn(sleep_past_instant, (void *)20000, 40), spawn(sleep_past_instant, NULL, 10),
        spawn(time_out_on_mutex, NULL, 40),           {0},
    };
    OK(patina_thread_create(&threads[COUNT_OF(threads) - 1], spin_past_instant, NULL,
                            &(patina_thread_params_t){.priority = 1, .slice = slice}));
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        OK(patina_thread_join(threads[i], NULL));
}

int main(void)
{
    OK(patina_mutex_create(&mutex, 0));
    OK(patina_mutex_lock(&mutex));
    ring(0);
    ring(PATINA_MS(10));
    return 0;
}
