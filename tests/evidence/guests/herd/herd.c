/* 200 threads that become ready at one instant, in each of the ways that they can. */
#include "guest.h"

#define THREADS 200

static patina_thread_t threads[THREADS];
static patina_time_t instant;
static patina_mutex_t mutex;
static patina_semaphore_t semaphore;
static uint32_t random_state = SEED;

static int sleep_until_instant(void *)
{
    CHECK(patina_time_current() < instant);
    OK(patina_thread_sleep_until(instant));
    CHECK(patina_time_current() >= instant);
    return 0;
}

static int time_out_on_mutex(void *) { return patina_mutex_lock_until(&mutex, instant) + ETIMEDOUT; }
static int lose_semaphore(void *) { return patina_semaphore_take_until(&semaphore, instant) + EIDRM; }

static int pass_mutex_on(void *)
{
    OK(patina_mutex_lock_until(&mutex, instant + random_next(&random_state)));
    return patina_mutex_unlock(&mutex);
}

static void gather(int (*entry)(void *), unsigned priorities, patina_time_t slice)
{
    instant = from_now(PATINA_MS(100));
    for (unsigned i = 0; i < THREADS; i++) {
        /* Falling deadlines send each thread to the top of a ranked queue. */
        patina_time_t deadline = PATINA_US(THREADS - i);
        patina_thread_params_t params = {
            .priority = 3 + i % priorities, .slice = slice, .deadline = deadline};
        OK(patina_thread_create(&threads[i], entry, NULL, &params));
    }
    OK(patina_thread_sleep_until(from_now(PATINA_MS(1))));
}

static void join_all(void)
{
    for (unsigned i = 0; i < THREADS; i++) {
        int status;
        OK(patina_thread_join(threads[i], &status));
        OK(status);
    }
}

static void stampede(unsigned priorities, patina_time_t slice)
{
    gather(sleep_until_instant, priorities, slice);
    join_all();

    OK(patina_mutex_lock(&mutex));
    gather(time_out_on_mutex, priorities, slice);
    join_all();
    gather(pass_mutex_on, priorities, slice);
    OK(patina_mutex_unlock(&mutex));
    join_all();

    OK(patina_semaphore_create(&semaphore, 0, 1));
    gather(lose_semaphore, priorities, slice);
    OK(patina_semaphore_destroy(&semaphore));
    join_all();
}

static int join_chain(void *own)
{
    patina_mutex_t *link = own;
    OK(patina_mutex_lock(link));
    OK(patina_mutex_lock_until(link - 1, from_now(PATINA_MS(100))));
    OK(patina_mutex_unlock(link - 1));
    return patina_mutex_unlock(link);
}

/* Each thread waits for the one before, so the scheduler follows as many owners as it ever will. */
static void chain(void)
{
    static patina_mutex_t links[20];
    for (size_t i = 0; i < COUNT_OF(links); i++)
        OK(patina_mutex_create(&links[i], 0));
    OK(patina_mutex_lock(&links[0]));
    for (size_t i = 1; i < COUNT_OF(links); i++)
        threads[i] = spawn(join_chain, &links[i], 3 + i);
    OK(patina_mutex_unlock(&links[0]));
    for (size_t i = 1; i < COUNT_OF(links); i++)
        OK(patina_thread_join(threads[i], NULL));
}

int main(void)
{
    chain();
    OK(patina_mutex_create(&mutex, 0));
    stampede(1, 0);
    stampede(60, 0);
    stampede(1, PATINA_US(5));
    /* The end of the process finds them all asleep. */
    gather(sleep_until_instant, 1, 0);
    return 0;
}
