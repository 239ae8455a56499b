/* Load: a thread for each manager, which keeps it as busy as a less urgent client can. */
#include "common.h"

static int nothing(void *) { return 0; }

static void churn_memory(void)
{
    void *pages;
    MUST(patina_mem_alloc_pages(&pages, 16));
    MUST(patina_mem_free_pages(pages));
}

static void churn_threads(void)
{
    patina_thread_t thread;
    patina_thread_params_t params;
    MUST(patina_thread_get_params(patina_thread_self(), &params));
    params.stack_size = 2048;
    MUST(patina_thread_create(&thread, nothing, NULL, &params));
    MUST(patina_thread_join(thread, NULL));
}

static void churn_channels(void)
{
    patina_channel_t channel;
    patina_endpoint_t end;
    MUST(patina_channel_create(&channel, NULL, 64, 8));
    MUST(patina_channel_get_send(&end, channel));
    MUST(patina_channel_close(&end));
    MUST(patina_channel_destroy(channel));
}

static void storm_timers(void)
{
    patina_event_t handler;
    patina_timer_t timer;
    MUST(patina_event_create(&handler));
    MUST(patina_timer_create(&timer));
    MUST(patina_event_add(handler, timer.source, 0));
    MUST(patina_timer_start_periodic(timer, 0, PATINA_US(1)));
    for (int i = 0; i < 16; i++)
        MUST(patina_event_wait(handler, &(patina_notice_t){0}));
    MUST(patina_timer_free(timer));
    MUST(patina_event_delete(handler));
}

static void nap(void) { sleep_for(PATINA_US(20)); }
static void chatter(void) { patina_io_print("%0100d\n", 0); }

static void (*chores[])(void) = {churn_memory, churn_threads, churn_channels, storm_timers, nap, chatter};

static int repeat(void *chore)
{
    for (struct shared *shared = map_shared();;) {
        (*(void (**)(void))chore)();
        __atomic_fetch_add(&shared->work_done, 1, __ATOMIC_RELAXED);
    }
    return 0;
}

static int count_idle_turns(void *)
{
    for (struct shared *shared = map_shared();;)
        shared->idle_turns++;
    return 0;
}

int main(void)
{
    map_shared();
    spawn(count_idle_turns, NULL, PATINA_PRIORITY_MIN);
    patina_thread_params_t params;
    MUST(patina_thread_get_params(patina_thread_self(), &params));
    params.slice = PATINA_US(500);
    for (size_t i = 0; i < sizeof chores / sizeof *chores; i++)
        MUST(patina_thread_create(&(patina_thread_t){0}, repeat, &chores[i], &params));
    return patina_thread_sleep_until(PATINA_FOREVER);
}
