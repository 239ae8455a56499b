/* Series of timings, and the lines that carry them to the host. docs/bench-formats.md has the format. */
#include <arch_cycles.h>
#include <errno.h>
#include <patina/io.h>
#include <patina/measure.h>
#include <stdio.h>
#include <string.h>

#define RECORD       "measure/1 "
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

enum { LONGEST_NAME = 31, LONGEST_LINE = 120, LONGEST_NUMBER = 21, CALIBRATION_ROUNDS = 8 };

static inline uint64_t stamp(void) { return cycles_are_open() ? cycles_now() : patina_time_current(); }

static bool keep(patina_series_t *series, uint64_t sample)
{
    if (series->warm_ && series->count_ < series->capacity_)
        series->samples_[series->count_++] = sample;
    series->warm_ = true;
    return series->count_ < series->capacity_;
}

/* The calibration must pay for these two exactly what any other caller does. */
__attribute__((noinline)) void patina_measure_start(patina_series_t *series) { series->started_ = stamp(); }

__attribute__((noinline)) bool patina_measure_stop(patina_series_t *series)
{
    uint64_t now = stamp(), elapsed = now - series->started_;
    return keep(series, cycles_are_open() ? (uint32_t)elapsed : elapsed);
}

bool patina_measure_add(patina_series_t *series, patina_time_t duration)
{
    series->holds_durations_ = true;
    return keep(series, duration);
}

/* The cost of an empty sample. Taking the least leaves out any interrupt. */
static __attribute__((noinline)) uint32_t calibrate(patina_series_t *series)
{
    uint64_t samples[CALIBRATION_ROUNDS] = {0}, least = UINT32_MAX;
    *series = (patina_series_t){.samples_ = samples, .capacity_ = CALIBRATION_ROUNDS};
    do
        patina_measure_start(series);
    while (patina_measure_stop(series));
    series->samples_ = NULL;
    for (size_t i = 0; i < CALIBRATION_ROUNDS; i++)
        least = samples[i] < least ? samples[i] : least;
    return (uint32_t)least;
}

void patina_measure_init(patina_series_t *series, uint64_t *samples, size_t capacity)
{
    uint32_t overhead = calibrate(series);
    *series = (patina_series_t){.samples_ = samples, .capacity_ = capacity, .overhead_ = overhead};
}

/* Spins, since the counter stands still while the CPU idles. */
static uint64_t cycles_per_millisecond(void)
{
    patina_time_t begin = patina_time_current(), now;
    uint32_t first = cycles_now();
    do
        now = patina_time_current();
    while (now - begin < PATINA_MS(1));
    return (cycles_now() - first) * PATINA_MS(1) / (now - begin);
}

int patina_measure_print(const patina_series_t *series, const char *name)
{
    size_t name_length = strspn(name, NAME_LETTERS);
    if (name_length == 0 || name_length > LONGEST_NAME || name[name_length] || name[0] == '-')
        return -EINVAL;

    bool converts = series->holds_durations_ && cycles_are_open();
    uint64_t rate = converts ? cycles_per_millisecond() : 0;
    patina_io_print(RECORD "series %s %zu %s %lu\n", name, series->count_,
                    cycles_are_open() ? "cycles" : "ns", series->holds_durations_ ? 0ul : series->overhead_);
    unsigned long long sum = 0;
    for (size_t i = 0; i < series->count_;) {
        char line[LONGEST_LINE + 1];
        size_t length = (size_t)snprintf(line, sizeof line, RECORD "samples %s", name);
        for (; i < series->count_ && length + LONGEST_NUMBER <= LONGEST_LINE; i++) {
            unsigned long long sample = series->samples_[i];
            if (converts)
                sample = sample * rate / PATINA_MS(1);
            length += (size_t)snprintf(line + length, sizeof line - length, " %llu", sample);
            sum += sample;
        }
        patina_io_print("%s\n", line);
    }
    patina_io_print(RECORD "end %s %llu .\n", name, sum);
    return 0;
}
