#include "../check.h"

#define WORKERS  6
#define ROUNDS   400
#define PATIENCE PATINA_MS(50)

static patina_mutex_t mutex;
static patina_semaphore_t tokens;
static patina_event_t handler;
static patina_signal_t signal;
static patina_endpoint_t numbers;
static unsigned sent; /* guarded by `mutex` */
static _Atomic unsigned token_holders, triggers, firings, time_outs;

static unsigned below(unsigned limit, uint32_t *seed)
{
    *seed = *seed * 1664525 + 1013904223;
    return (*seed >> 8) % limit;
}

static void dawdle(uint32_t *seed)
{
    if (below(3, seed) == 0)
        nap(below(8000, seed));
    for (volatile unsigned left = below(200, seed); left > 0; left--) {
    }
}

/* A wait either is brief and may time out, or must not. */
static patina_time_t some_deadline(uint32_t *seed)
{
    return in(below(2, seed) ? below(6000, seed) : PATIENCE);
}

static int succeeded(int result, patina_time_t deadline, patina_time_t began)
{
    if (result == 0)
        return 1;
    EQUAL(result, -ETIMEDOUT);
    CHECK(patina_time_current() >= deadline && deadline - began < PATIENCE);
    time_outs++;
    return 0;
}

static int work(void *arg)
{
    uint32_t seed = (uintptr_t)arg;
    for (int round = 0; round < ROUNDS; round++) {
        patina_time_t began = patina_time_current(), deadline = some_deadline(&seed);
        if (succeeded(patina_mutex_lock_until(&mutex, deadline), deadline, began)) {
            unsigned number = sent;
            dawdle(&seed);
            OK(patina_channel_send_until(&numbers, &number, sizeof number, in(PATIENCE)));
            sent = number + 1;
            OK(patina_mutex_unlock(&mutex));
        }

        began = patina_time_current(), deadline = some_deadline(&seed);
        if (succeeded(patina_semaphore_take_until(&tokens, deadline), deadline, began)) {
            CHECK(++token_holders <= 2);
            dawdle(&seed);
            token_holders--;
            OK(patina_semaphore_give(&tokens));
        }

        patina_notice_t notice;
        began = patina_time_current(), deadline = in(below(4000, &seed));
        if (succeeded(patina_event_wait_until(handler, &notice, deadline), deadline, began))
            firings += notice.tag * notice.count;
        OK(patina_signal_trigger(signal));
        triggers++;
        patina_thread_params_t params = {10 + below(3, &seed), PATINA_US(5), below(20000, &seed)};
        OK(patina_thread_set_params(patina_thread_self(), &params));
    }
    return 0;
}

int main(void)
{
    patina_thread_t workers[WORKERS];
    patina_timer_t noise;
    OK(patina_mutex_create(&mutex, 0));
    OK(patina_semaphore_create(&tokens, 2, 2));
    OK(patina_event_create(&handler));
    OK(patina_signal_create(&signal));
    OK(patina_timer_create(&noise));
    OK(patina_event_add(handler, signal.source, 1));
    OK(patina_event_add(handler, noise.source, 0));
    OK(patina_timer_start_periodic(noise, 0, 17030));
    OK(patina_channel_retrieve_send(&numbers, "numbers"));

    for (int i = 0; i < WORKERS; i++)
        workers[i] = start(work, (void *)(i + 1), 10);
    for (int i = 0; i < WORKERS; i++)
        OK(join(workers[i]));

    OK(patina_timer_free(noise));
    for (patina_notice_t notice; patina_event_poll(handler, &notice) == 0;)
        firings += notice.count;
    EQUAL(firings, triggers);
    EQUAL(patina_semaphore_give(&tokens), -EOVERFLOW);
    CHECK(sent > ROUNDS && time_outs > ROUNDS / 4);
    return passed();
}
