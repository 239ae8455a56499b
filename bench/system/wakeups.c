/* Wake-ups by time, while less urgent work has the CPU. */
#include "crowd.h"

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
    if (IN_A_CROWD)
        crowd_leave_timers();
    patina_thread_t spinner = spawn(spin, NULL, row->sender);
    patina_event_t handler = timer_handler();
    patina_timer_t timer;
    MUST(patina_timer_create(&timer));
    MUST(patina_event_add(handler, timer.source, OWN_TIMER));
    patina_time_t due = coming_round();
    MUST(patina_timer_start_periodic(timer, due, ROUND));
    for (bool more = true; more;) {
        patina_notice_t notice;
        int waited = wait_for_event(handler, &notice, next_deadline());
        use_fpu();
        patina_time_t now = patina_time_current();
        MUST(waited);
        if (IN_A_CROWD && notice.tag != OWN_TIMER) {
            crowd_note_timer(notice, now);
        } else {
            more = patina_measure_add(series, now - due);
            due += notice.count * ROUND;
        }
    }
    MUST(patina_timer_free(timer));
    dismiss(spinner);
    if (IN_A_CROWD)
        crowd_take_timers();
}

void time_release(patina_series_t *series, const struct row *row)
{
    patina_thread_t spinner = spawn(spin, NULL, row->sender);
    patina_time_t due = coming_round();
    for (bool more = true; more; due += ROUND) {
        int slept = patina_thread_sleep_until(due);
        use_fpu();
        more = patina_measure_add(series, patina_time_current() - due);
        MUST(slept);
    }
    dismiss(spinner);
}
