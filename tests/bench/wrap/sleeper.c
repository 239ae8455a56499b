/* Times the same loop while 2^32 nanoseconds pass, then 2^32 ticks, and times one very long sleep. */
#include <assert.h>
#include <patina.h>
#include <patina/measure.h>

enum { SAMPLES = 20, NANOSECONDS_PER_TICK = 10 };

static uint64_t samples[SAMPLES];
static patina_series_t series;

static void time_across(const char *name, patina_time_t wrap)
{
    patina_measure_init(&series, samples, SAMPLES);
    patina_thread_sleep_until(wrap - PATINA_MS(3));
    do {
        patina_measure_start(&series);
        __asm__ volatile("movw r1, #5000\n 1: subs r1, r1, #1\n bne 1b" : : : "r1", "cc");
    } while (patina_measure_stop(&series));
    assert(patina_time_current() > wrap);
    patina_measure_print(&series, name);
}

int main(void)
{
    time_across("nanoseconds", 1ull << 32);
    time_across("ticks", (1ull << 32) * NANOSECONDS_PER_TICK);

    patina_measure_init(&series, samples, 1);
    do {
        patina_measure_start(&series);
        patina_thread_sleep_until(patina_time_current() + PATINA_MS(64000));
    } while (patina_measure_stop(&series));
    assert(!patina_measure_stop(&series));
    assert(patina_measure_print(&series, "two words") == -EINVAL);
    assert(patina_measure_print(&series, "-1") == -EINVAL);
    return patina_measure_print(&series, "long");
}
