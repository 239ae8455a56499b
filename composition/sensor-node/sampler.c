/* Stands in for an accelerometer at 50 Hz. Its wearer rests and walks by turns, and once drops it. */
#include "node.h"

enum { SAMPLES = 200, SAMPLES_IN_A_SPELL = 50, FREE_FALL = 120 };

static struct sample read_sensor(uint16_t number)
{
    if (number == FREE_FALL)
        return (struct sample){number, 0, 0, 0};
    int16_t swing = number / SAMPLES_IN_A_SPELL % 2 ? 400 : 10;
    return (struct sample){number, 20, -15, (int16_t)(number % 4 < 2 ? 1000 + swing : 1000 - swing)};
}

int main(void)
{
    patina_endpoint_t samples;
    patina_event_t ticks;
    if (patina_channel_retrieve_send(&samples, "samples") || start_ticking(&ticks, PATINA_MS(20)))
        return 1;

    unsigned missed = 0;
    for (uint16_t number = 0; number < SAMPLES; number++) {
        patina_notice_t tick;
        if (patina_event_wait(ticks, &tick))
            return 1;
        struct sample sample = read_sensor(number);
        missed += tick.count - 1 + (patina_channel_send(&samples, &sample, sizeof sample) < 0);
    }
    patina_io_print("%u samples, %u missed\n", SAMPLES, missed);
    return missed > 0;
}
