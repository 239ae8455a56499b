/* Signals between two threads. A sender that the receiver cannot preempt answers a request. */
#include "rows.h"

struct bell {
    patina_event_t handler;
    patina_signal_t signal;
};

static struct bell request, answer;

static void bell_create(struct bell *bell)
{
    MUST(patina_event_create(&bell->handler));
    MUST(patina_signal_create(&bell->signal));
    MUST(patina_event_add(bell->handler, bell->signal.source, 0));
}

static void bell_destroy(const struct bell *bell)
{
    MUST(patina_signal_destroy(bell->signal));
    MUST(patina_event_delete(bell->handler));
}

static int trigger_forever(void *series)
{
    for (patina_signal_t signal = answer.signal;;) {
        let_load_run();
        start_sample(series);
        MUST(patina_signal_trigger(signal));
    }
    return 0;
}

static int answer_forever(void *series)
{
    patina_time_t deadline = next_deadline();
    for (patina_signal_t signal = answer.signal;;) {
        patina_notice_t notice;
        MUST(wait_for_event(request.handler, &notice, deadline));
        deadline = next_deadline();
        start_sample(series);
        MUST(patina_signal_trigger(signal));
    }
    return 0;
}

void time_event(patina_series_t *series, const struct row *row)
{
    bool asks = row->sender >= row->receiver;
    bell_create(&request);
    bell_create(&answer);
    patina_thread_t sender = spawn(asks ? answer_forever : trigger_forever, series, row->sender);
    for (bool more = true; more;) {
        patina_notice_t notice;
        if (asks)
            let_load_run();
        patina_time_t deadline = next_deadline();
        if (asks)
            patina_signal_trigger(request.signal);
        int waited = wait_for_event(answer.handler, &notice, deadline);
        more = stop_sample(series);
        MUST(waited);
    }
    dismiss(sender);
    bell_destroy(&request);
    bell_destroy(&answer);
}
