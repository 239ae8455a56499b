#include "hoard.h"

static patina_event_t handler;
static patina_semaphore_t semaphore;

static bool got(int result)
{
    CHECK(result == 0 || result == -ENOMEM);
    return result == 0;
}

static int wait_for_notices(void *)
{
    while (patina_event_wait(handler, &(patina_notice_t){0}) == 0) {
    }
    return 1;
}

static int wait_for_token(void *)
{
    return patina_semaphore_take_until(&semaphore, from_now(PATINA_MS(1000000)));
}

struct hoard hoard_objects(unsigned priority)
{
    struct hoard hoard = {0};
    while (got(patina_semaphore_create(&semaphore, 0, 1)))
        hoard.locks++;
    while (got(patina_event_create(&handler)))
        hoard.events++;
    for (patina_timer_t timer; got(patina_timer_create(&timer)); hoard.timers++) {
        OK(patina_event_add(handler, timer.source, 0));
        OK(patina_timer_start_oneshot(timer, from_now(PATINA_US(10))));
    }
    for (patina_signal_t signal; got(patina_signal_create(&signal)); hoard.signals++) {
        OK(patina_event_add(handler, signal.source, 0));
        OK(patina_signal_trigger(signal));
    }
    for (patina_endpoint_t end; got(patina_channel_create(&hoard.channel, NULL, 8, 2)); hoard.channels++) {
        OK(patina_channel_get_recv(&end, hoard.channel));
        OK(patina_event_add(handler, end.source, 0));
    }
    for (; got(patina_mem_shared_create_anon(&hoard.region, 1)); hoard.regions++)
        OK(patina_mem_shared_map_anon(hoard.region, &(void *){0}, &(size_t){0}));
    while (
        got(patina_thread_create(&(patina_thread_t){0}, hoard.threads % 2 ? wait_for_token : wait_for_notices,
                                 NULL, &(patina_thread_params_t){.priority = priority})))
        hoard.threads++;
    return hoard;
}

void hoard_pages(struct hoard *hoard)
{
    while (got(patina_mem_alloc_pages(&(void *){0}, 1)))
        hoard->pages++;
}

void hoard_print(const struct hoard *hoard)
{
    patina_io_print("threads=%u locks=%u timers=%u events=%u signals=%u channels=%u regions=%u pages=%u\n",
                    hoard->threads, hoard->locks, hoard->timers, hoard->events, hoard->signals,
                    hoard->channels, hoard->regions, hoard->pages);
}
