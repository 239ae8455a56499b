/* From a device's interrupt to an eBPF handler, and back. */
#include "../rows.h"
#include "tally.h"
#include <handler_absorbed.bpf.h>
#include <handler_store.bpf.h>
#include <raiser.h>
#include <stopwatch.h>

#ifndef RAISER
#define RAISER    "uart1"
#define STOPWATCH "ttc0"
#endif

#define MIN_INTERVAL PATINA_US(1)
#define RATE_SPAN    PATINA_US(300)

static patina_device_t raising, timing;

static volatile struct tally *attach(const void *program, size_t size)
{
    patina_handler_t handler;
    MUST(patina_device_open(&raising, RAISER));
    MUST(patina_device_open(&timing, STOPWATCH));
    raiser_prepare(raising.registers);
    MUST(patina_handler_attach(&handler, &raising, &timing, program, size));
    MUST(patina_device_unmask(&raising));
    sleep_for(PATINA_MS(2));
    return handler.state;
}

static void close_both(void)
{
    MUST(patina_device_close(&raising));
    MUST(patina_device_close(&timing));
}

static void spin_for(patina_time_t duration)
{
    for (patina_time_t end = patina_time_current() + duration; patina_time_current() < end;) {
    }
}

void time_absorbed_interrupt(patina_series_t *series, const struct row *)
{
    volatile struct tally *tally = attach(handler_absorbed_program, handler_absorbed_program_size);
    volatile struct raiser *raiser = raising.registers;
    for (bool more = true; more;) {
        spin_for(MIN_INTERVAL);
        tally->edges = 0;
        start_sample(series);
        raiser_raise(raiser);
        while (!tally->edges) {
        }
        more = stop_sample(series);
    }
    close_both();
}

/* In 65,536ths of a nanosecond. */
static uint32_t length_of_tick(volatile struct stopwatch *stopwatch)
{
    patina_time_t times[2];
    uint32_t counts[2];
    stopwatch_start(stopwatch);
    /* One copy of the code makes both readings, so that they lie equally far apart. */
    for (volatile int i = 0; i < 2; i++) {
        spin_for(RATE_SPAN * (patina_time_t)i);
        times[i] = patina_time_current();
        counts[i] = stopwatch_read(stopwatch);
    }
    stopwatch_stop(stopwatch);
    uint32_t ticks = stopwatch_ticks(counts[0], counts[1]);
    MUST(ticks ? 0 : -EIO);
    return ticks ? (uint32_t)(((times[1] - times[0]) << 16) / ticks) : 0;
}

/* A handler cannot read the clock, so both ends of a sample read a timer, and its first store is of that. */
void time_first_store(patina_series_t *series, const struct row *)
{
    volatile struct tally *tally = attach(handler_store_program, handler_store_program_size);
    volatile struct raiser *raiser = raising.registers;
    volatile struct stopwatch *stopwatch = timing.registers;
    uint64_t tick = length_of_tick(stopwatch);
    for (bool more = true; more;) {
        spin_for(MIN_INTERVAL);
        tally->edges = 0;
        stopwatch_start(stopwatch);
        uint32_t began = stopwatch_read(stopwatch);
        raiser_raise(raiser);
        while (!tally->edges) {
        }
        stopwatch_stop(stopwatch);
        more = patina_measure_add(series, stopwatch_ticks(began, tally->stamp) * tick >> 16);
    }
    close_both();
}
