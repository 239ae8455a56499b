/* From a device's interrupt to its driver. */
#include "rows.h"
#include <raiser.h>

#ifndef RAISER
#define RAISER "uart1"
#endif

static patina_device_t device;

static int raise_forever(void *series)
{
    for (volatile struct raiser *raiser = device.registers;;) {
        patina_measure_start(series);
        raiser_raise(raiser);
        /* On silicon the interrupt takes a while, in which the next sample must not start. */
        while (raiser_is_raised(raiser)) {
        }
    }
    return 0;
}

void time_interrupt(patina_series_t *series, const struct row *row)
{
    MUST(patina_device_open(&device, RAISER));
    volatile struct raiser *raiser = device.registers;
    raiser_prepare(raiser);
    sleep_for(PATINA_MS(2));

    patina_thread_t low = spawn(raise_forever, series, row->sender);
    for (bool more = true; more;) {
        int waited = patina_device_wait_until(&device, PATINA_FOREVER);
        more = patina_measure_stop(series);
        MUST(waited);
        raiser_lower(raiser);
        (void)raiser_is_raised(raiser); /* The line must have dropped before the next wait unmasks it. */
    }
    dismiss(low);
    MUST(patina_device_close(&device));
}
