/* Takes 200 us over each sample, so its share of the CPU follows its rate. */
#include "sensor.h"
#include <patina.h>
#include <stdbool.h>

static _Atomic unsigned samples_a_second = 50;
static _Atomic bool is_doomed;

int sensor_set_rate(unsigned rate)
{
    if (rate < 1 || rate > 1000)
        return -EINVAL;
    samples_a_second = rate;
    patina_log(PATINA_LOG_INFO, "%u samples a second", rate);
    return 0;
}

int sensor_crash(void)
{
    is_doomed = true;
    return 0;
}

int main(void)
{
    patina_log(PATINA_LOG_INFO, "run %u begins", patina_process_restarts() + 1);
    while (!is_doomed) {
        patina_time_t start = patina_time_current();
        while (patina_time_current() < start + PATINA_US(200)) {
        }
        patina_thread_sleep_until(start + PATINA_MS(1000) / samples_a_second);
    }
    patina_log(PATINA_LOG_ERROR, "about to crash");
    __builtin_trap();
}
