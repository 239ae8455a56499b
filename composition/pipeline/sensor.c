/* Sends a rising value at a fixed rate. The script defines CHANNEL, PERIOD_MS and BASE. */
#include <patina.h>

#define RUN_MS 300

int main(void)
{
    patina_endpoint_t out;
    patina_event_t events;
    patina_timer_t timer;
    if (patina_channel_retrieve_send(&out, CHANNEL) || patina_event_create(&events) ||
        patina_timer_create(&timer) || patina_event_add(events, timer.source, 0) ||
        patina_timer_start_periodic(timer, patina_time_current(), PATINA_MS(PERIOD_MS)))
        return 1;

    for (int32_t sample = BASE; sample < BASE + RUN_MS / PERIOD_MS; sample++) {
        patina_notice_t notice;
        if (patina_event_wait(events, &notice))
            return 1;
        /* A sensor must not wait for its reader. */
        if (patina_channel_send(&out, &sample, sizeof sample) == -EAGAIN)
            patina_io_print("dropped a sample\n");
    }
    return 0; /* Its end of the channel closes with it. */
}
