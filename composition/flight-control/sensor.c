/* Stands in for a gyroscope and an accelerometer on a craft that rocks once a second. */
#include "flight.h"
#include <math.h>

int main(void)
{
    patina_endpoint_t samples;
    if (patina_channel_retrieve_send(&samples, "samples") < 0)
        return 1;

    patina_time_t due = patina_time_current();
    for (unsigned cycle = 0;; cycle++) {
        due += PERIOD;
        patina_thread_sleep_until(due);
        float phase = 6.2831853F * (float)cycle / CYCLES;
        struct sample sample = {due, 0.2F * 6.2831853F * cosf(phase), 0.2F * sinf(phase)};
        patina_channel_send(&samples, &sample, sizeof sample);
    }
}
