/* Takes all that its limits allow, so a leak from an earlier run fails a check. */
#include "../check.h"

static patina_mutex_t mutex;

static int contend(void *unused)
{
    OK(patina_mutex_lock_until(&mutex, in(PATINA_MS(1))));
    return patina_mutex_unlock(&mutex);
}

static void use_events(patina_source_t source)
{
    patina_event_t handler;
    patina_timer_t timer;
    patina_signal_t signal;
    patina_notice_t notice;
    OK(patina_event_create(&handler));
    OK(patina_timer_create(&timer));
    OK(patina_signal_create(&signal));
    OK(patina_event_add(handler, timer.source, 1));
    OK(patina_event_add(handler, signal.source, 2));
    EQUAL(patina_event_poll(handler, &notice), -EAGAIN);
    OK(patina_timer_start_periodic(timer, in(PATINA_US(2)), PATINA_US(50)));
    OK(patina_event_wait(handler, &notice));
    OK(patina_signal_trigger(signal));
    OK(patina_event_add(handler, source, 3));
}

int main(void)
{
    static char message[1500];
    patina_channel_t channel, unnamed;
    patina_endpoint_t ring, queue;
    patina_region_t region;
    patina_device_t uart;
    void *address;
    size_t size;

    EQUAL(patina_mem_available(), 32 * 1024);
    OK(patina_channel_create(&channel, "ring", 8, 2));
    OK(patina_channel_create(&unnamed, NULL, 8, 2));
    OK(patina_channel_retrieve_send(&ring, "ring"));
    OK(patina_channel_retrieve_send(&queue, "queue"));
    memset(message, (int)patina_process_arg(), sizeof message);
    OK(patina_channel_send(&queue, message, sizeof message));
    OK(patina_mem_shared_create_named("board", 1));
    OK(patina_mem_shared_map_named("board", &address, &size));
    EQUAL(((volatile int *)address)[0]++, 0);
    OK(patina_mem_shared_create_anon(&region, 1));
    OK(patina_device_open(&uart, "uart1"));
    OK(patina_mutex_create(&mutex, 0));
    OK(patina_mutex_lock(&mutex));
    patina_thread_t thread = start(contend, NULL, 20);
    use_events(ring.source);
    OK(patina_mutex_unlock(&mutex));
    OK(join(thread));
    OK(patina_channel_destroy(unnamed));
    OK(patina_channel_close(&ring));
    OK(patina_mem_shared_destroy_anon(region));
    return patina_mem_shared_unmap(address);
}
