#include <patina.h>
#include <stdbool.h>
#include <stdio.h>

#define REPORT_PERIOD PATINA_MS(100)

enum tag { TEMPERATURE, PRESSURE, INPUTS, REPORT = INPUTS };

static struct input {
    const char *name;
    patina_endpoint_t end;
    double sum;
    int samples;
    bool closed;
} inputs[INPUTS] = {[TEMPERATURE] = {"temperature"}, [PRESSURE] = {"pressure"}};

/* A channel fires only when it stops being empty, so take all that it holds. */
static void drain(struct input *input)
{
    int32_t sample;
    int result;
    while ((result = patina_channel_recv(&input->end, &sample, sizeof sample)) == sizeof sample) {
        input->sum += sample;
        input->samples++;
    }
    input->closed = result != -EAGAIN;
}

static void report(struct input *input)
{
    if (input->samples > 0)
        printf("%s: mean %.1f of %d samples\n", input->name, input->sum / input->samples, input->samples);
    input->sum = input->samples = 0;
}

int main(void)
{
    patina_event_t events;
    patina_timer_t timer;
    /* Half a sample early, so that no report races with a sample. */
    patina_time_t first_report = patina_time_current() + REPORT_PERIOD - PATINA_MS(5);
    if (patina_event_create(&events) || patina_timer_create(&timer) ||
        patina_event_add(events, timer.source, REPORT) ||
        patina_timer_start_periodic(timer, first_report, REPORT_PERIOD))
        return 1;
    for (enum tag tag = 0; tag < INPUTS; tag++) {
        if (patina_channel_retrieve_recv(&inputs[tag].end, inputs[tag].name) ||
            patina_event_add(events, inputs[tag].end.source, tag))
            return 1;
    }

    for (patina_notice_t notice; patina_event_wait(events, &notice) == 0;) {
        if (notice.tag != REPORT) {
            drain(&inputs[notice.tag]);
            continue;
        }
        report(&inputs[TEMPERATURE]);
        report(&inputs[PRESSURE]);
        if (inputs[TEMPERATURE].closed && inputs[PRESSURE].closed)
            return 0;
    }
    return 1;
}
