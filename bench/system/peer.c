#include "link.h"
#include "yields.h"

static struct shared *shared;
static patina_thread_t worker;
static struct link link;
static uint32_t message_bytes; /* 0 while the link is closed */

int peer_nothing(void)
{
    use_fpu();
    return 0;
}

int peer_begin_yielding(unsigned priority)
{
    worker = spawn(yield_forever, shared, priority);
    return 0;
}

int peer_begin_spinning(unsigned priority)
{
    worker = spawn(spin, NULL, priority);
    return 0;
}

static inline __attribute__((always_inline)) int send_forever(void *series, bool when_asked, bool by_event)
{
    patina_time_t deadline = next_deadline();
    for (uint32_t bytes = message_bytes;;) {
        if (when_asked)
            MUST(link_receive(&link, by_event, deadline));
        else
            let_load_run();
        deadline = next_deadline();
        start_sample(series);
        MUST(patina_channel_send(&link.out, link.message, bytes));
    }
    return 0;
}

static int send_unasked(void *series) { return send_forever(series, false, false); }
static int answer_messages(void *series) { return send_forever(series, true, false); }
static int answer_events(void *series) { return send_forever(series, true, true); }

int peer_begin_sending(unsigned priority, struct route route, bool when_asked)
{
    message_bytes = route.bytes;
    link_open(&link, channel_to_runner(route), channel_to_peer(route), route.by_event);
    int (*answer)(void *) = route.by_event ? answer_events : answer_messages;
    worker = spawn(when_asked ? answer : send_unasked, &shared->series, priority);
    return 0;
}

int peer_end(void)
{
    dismiss(worker);
    if (message_bytes)
        link_close(&link);
    message_bytes = 0;
    return 0;
}

int patina_init(void)
{
    shared = map_shared();
    return 0;
}

/* A process ends with its last thread, so one stays. */
int main(void) { return patina_thread_sleep_until(PATINA_FOREVER); }
