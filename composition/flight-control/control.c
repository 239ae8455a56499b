/* Must finish each cycle before the next sample is due, whatever the radio does. */
#include "estimator.h"
#include "flight.h"

int main(void)
{
    patina_endpoint_t samples, telemetry;
    if (patina_channel_retrieve_recv(&samples, "samples") < 0 ||
        patina_channel_retrieve_send(&telemetry, "telemetry") < 0)
        return 1;

    unsigned missed = 0;
    patina_time_t worst = 0;
    for (uint32_t cycle = 1; cycle <= CYCLES; cycle++) {
        struct sample sample;
        struct telemetry report = {.cycle = cycle};
        if (patina_channel_recv_until(&samples, &sample, sizeof sample, PATINA_FOREVER) != sizeof sample ||
            estimator_update(sample.pitch_rate, sample.tilt, &report.pitch) < 0)
            return 1;
        /* Never blocks: if the radio has fallen behind, the report is dropped. */
        if (cycle % 10 == 0)
            patina_channel_send(&telemetry, &report, sizeof report);

        patina_time_t response = patina_time_current() - sample.due;
        missed += response > PERIOD;
        worst = response > worst ? response : worst;
    }
    patina_io_print("%d cycles at 1 kHz, %u deadlines missed, worst response %llu ns\n", CYCLES, missed,
                    worst);
    return missed > 0;
}
