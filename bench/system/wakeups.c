/* Wake-ups by time, while less urgent work has the CPU. */
#include "rows.h"

/* No multiple of a loop's length, so that the wake-ups meet every instruction of that work. */
#define PERIOD (150010u * SLOWNESS)

static int spin(void *)
{
    while (!under_load) {
    }
    return 0;
}

patina_event_t timer_handler(void)
{
    static patina_event_t handler;
    static bool exists;
    if (!exists)
        MUST(patina_event_create(&handler));
    exists = true;
    return handler;
}

void time_timer(patina_series_t *series, const struct row *row)
{
    patina_thread_t spinner = spawn(spin, NULL, row->sender);
    patina_event_t handler = timer_handler();
    patina_timer_t timer;
    MUST(patina_timer_create(&timer));
    MUST(patina_event_add(handler, timer.source, 0));
    patina_time_t due = patina_time_current() + PATINA_MS(SLOWNESS);
    MUST(patina_timer_start_periodic(timer, due, PERIOD));
    for (bool more = true; more;) {
        patina_notice_t notice;
        int waited = patina_event_wait(handler, &notice);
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
    patina_time_t due = patina_time_current() + PATINA_MS(SLOWNESS);
    for (bool more = true; more; due += PERIOD) {
        int slept = patina_thread_sleep_until(due);
        more = patina_measure_add(series, patina_time_current() - due);
        MUST(slept);
    }
    dismiss(spinner);
}
