/* Wake-ups by time and by a device, while less urgent work has the CPU. */
#include "rows.h"

/* No multiple of a loop's length, so that the wake-ups meet every instruction of that work. */
#define PERIOD 150010u

static int spin(void *)
{
    while (!under_load) {
    }
    return 0;
}

void time_timer(patina_series_t *series, const struct row *row)
{
    patina_thread_t spinner = spawn(spin, NULL, row->sender);
    patina_timer_t timer;
    MUST(patina_timer_create(&timer));
    MUST(patina_event_add(timer_handler, timer.source, 0));
    patina_time_t due = patina_time_current() + PATINA_MS(1);
    MUST(patina_timer_start_periodic(timer, due, PERIOD));
    for (bool more = true; more;) {
        patina_notice_t notice;
        int waited = patina_event_wait(timer_handler, &notice);
        more = patina_measure_add(series, patina_time_current() - due);
        MUST(waited);
        due += (patina_time_t)notice.count * PERIOD;
    }
    MUST(patina_timer_free(timer));
    dismiss(spinner);
}

void time_release(patina_series_t *series, const struct row *row)
{
    patina_thread_t spinner = spawn(spin, NULL, row->sender);
    patina_time_t due = patina_time_current() + PATINA_MS(1);
    for (bool more = true; more; due += PERIOD) {
        int slept = patina_thread_sleep_until(due);
        more = patina_measure_add(series, patina_time_current() - due);
        MUST(slept);
    }
    dismiss(spinner);
}

/* The spare UART. Once it has sent a byte to itself, enabling "all sent" raises its interrupt. */
struct uart {
    uint32_t control, mode, enable, disable, enabled, unused[7], data;
};

enum { CONTROL_ON = 0x14, MODE_LOOPBACK = 0x220, ALL_SENT = 1 << 3, ALL_INTERRUPTS = 0x1FFF };

#ifndef SPARE_UART
#define SPARE_UART "uart1"
#endif

static patina_device_t device;

static int raise_forever(void *series)
{
    for (volatile struct uart *uart = device.registers;;) {
        patina_measure_start(series);
        uart->enable = ALL_SENT;
        /* On silicon the interrupt takes a while, in which the next sample must not start. */
        while (uart->enabled & ALL_SENT) {
        }
    }
    return 0;
}

void time_interrupt(patina_series_t *series, const struct row *row)
{
    MUST(patina_device_open(&device, SPARE_UART));
    volatile struct uart *uart = device.registers;
    uart->disable = ALL_INTERRUPTS;
    uart->mode = MODE_LOOPBACK;
    uart->control = CONTROL_ON;
    uart->data = 0;
    sleep_for(PATINA_MS(2));

    patina_thread_t raiser = spawn(raise_forever, series, row->sender);
    for (bool more = true; more;) {
        int waited = patina_device_wait_until(&device, PATINA_FOREVER);
        more = patina_measure_stop(series);
        MUST(waited);
        uart->disable = ALL_SENT;
        (void)uart->enabled; /* The line must have dropped before the next wait unmasks it. */
    }
    dismiss(raiser);
    MUST(patina_device_close(&device));
}
