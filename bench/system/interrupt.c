/* From a device's interrupt to its driver. */
#include "rows.h"
#include <raiser.h>

#ifndef RAISER
#define RAISER "uart1"
#endif

enum { POLLED_ROUNDS = 16 };

static patina_device_t device;

static int raise_forever(void *series)
{
    for (volatile struct raiser *raiser = device.registers;;) {
        start_sample(series);
        raiser_raise(raiser);
        /* On silicon the interrupt takes a while, in which the next sample must not start. */
        while (raiser_is_raised(raiser)) {
        }
    }
    return 0;
}

static void time_raised_by_low(patina_series_t *series, const struct row *row)
{
    volatile struct raiser *raiser = device.registers;
    patina_thread_t low = spawn(raise_forever, series, row->sender);
    for (bool more = true; more;) {
        int waited = patina_device_wait_until(&device, next_deadline());
        more = stop_sample(series);
        MUST(waited);
        raiser_lower(raiser);
        (void)raiser_is_raised(raiser); /* The line must have dropped before the next wait unmasks it. */
    }
    dismiss(low);
}

/* From before raiser_raise_later() until the interrupt has come, as seen by polling or by waiting. */
static __attribute__((noinline)) patina_time_t time_delayed(volatile struct raiser *raiser, bool polls)
{
    patina_time_t deadline = next_deadline(), begin = patina_time_current();
    raiser_raise_later(raiser);
    if (polls) {
        while (!raiser_has_come(raiser)) {
        }
    } else {
        MUST(patina_device_wait_until(&device, deadline));
    }
    use_fpu();
    patina_time_t end = patina_time_current();
    raiser_rearm(raiser);
    return end - begin;
}

/* A store cannot raise an interrupt in another component, or inside another thread's masked stretch. So the
 * device raises it after a fixed delay, and a sample is how much later a waiter learns of it than a thread
 * that polls. */
static void time_raised_by_device(patina_series_t *series)
{
    volatile struct raiser *raiser = device.registers;
    raiser_rearm(raiser);
    patina_time_t delay = PATINA_FOREVER;
    for (int i = 0; i < POLLED_ROUNDS; i++) {
        patina_time_t polled = time_delayed(raiser, true);
        delay = polled < delay ? polled : delay;
    }
    while (patina_measure_add(series, time_delayed(raiser, false) - delay)) {
    }
}

static void open_raiser(void)
{
    MUST(patina_device_open(&device, RAISER));
    raiser_prepare(device.registers);
    sleep_for(PATINA_MS(2));
}

void time_interrupt(patina_series_t *series, const struct row *row)
{
    open_raiser();
    if (UNDER_LOAD)
        time_raised_by_device(series);
    else
        time_raised_by_low(series, row);
    MUST(patina_device_close(&device));
}

void time_delayed_interrupts(patina_series_t *series)
{
    open_raiser();
    time_raised_by_device(series);
    MUST(patina_device_close(&device));
}
