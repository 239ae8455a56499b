/* Holds the water at its target. Each cycle must end before the next is due, whatever the network does. */
#include "sensors.h"
#include "status.h"

#define PERIOD PATINA_MS(1)

static int32_t clamp(int32_t value, int32_t most) { return value < 0 ? 0 : value > most ? most : value; }

/* Proportional and integral. */
static int32_t power_for(int32_t water)
{
    static int32_t sum;
    sum = clamp(sum + TARGET - water, 1000 * 8192);
    return clamp((TARGET - water) / 4 + sum / 8192, 1000);
}

int main(void)
{
    patina_endpoint_t samples;
    volatile struct status *status;
    if (patina_channel_retrieve_send(&samples, "samples") < 0 ||
        patina_mem_shared_map_named("status", (void **)&status, NULL) < 0)
        return 1;

    struct status now = {0};
    for (patina_time_t due = patina_time_current() + PERIOD;; due += PERIOD) {
        struct readings readings;
        patina_thread_sleep_until(due);
        if (sensors_exchange(now.power, &readings) < 0)
            return 1;
        now.power = power_for(readings.water);
        now.water = readings.water;
        now.air = readings.air;
        if (++now.cycles % 100 == 0) {
            struct sample sample = {(uint32_t)(due / PATINA_MS(1)), now.water, now.power};
            patina_channel_send(&samples, &sample, sizeof sample); /* dropped if the logger is behind */
            patina_watchdog_feed();
        }

        patina_time_t response = patina_time_current() - due;
        now.missed += response > PERIOD;
        if (response > now.worst_response_ns)
            now.worst_response_ns = response < UINT32_MAX ? (uint32_t)response : UINT32_MAX;
        *status = now;
    }
}
