/* Preempts the gauge. Its budget never runs out. */
#include "phases.h"
#include "store.h"
#include <stdbool.h>

#define CROWD      (EVENTS - 1)
#define PRIORITIES 32

INLINE void sleep_often(enum phase phase, bool uses_fpu, bool locks)
{
    patina_time_t due = neighbour_at(phase);
    for (int i = 0; i < EVENTS; i++, due += SPACING) {
        patina_thread_sleep_until(due);
        if (uses_fpu)
            touch_fpu();
        if (locks)
            store_spin(0, true);
    }
    patina_thread_sleep_until(over_at(phase));
}

static void time_release(void)
{
    patina_time_t due = gauge_at(PHASE_alone) - PATINA_MS(1);
    patina_thread_sleep_until(due);
    tell("release", patina_time_current() - due);
}

static void follow_timer(void)
{
    patina_event_t handler;
    patina_timer_t timer;
    patina_notice_t notice;
    must(patina_event_create(&handler));
    must(patina_timer_create(&timer));
    must(patina_event_add(handler, timer.source, 0));
    must(patina_timer_start_periodic(timer, neighbour_at(PHASE_timer), SPACING));
    for (int i = 0; i < EVENTS; i++) {
        patina_event_wait(handler, &notice);
        touch_fpu();
    }
    patina_thread_sleep_until(over_at(PHASE_timer));
    must(patina_timer_free(timer));
}

static enum phase crowded_phase;

/* Each later sleeper is due sooner, so that it goes all the way up its heap. */
static int sleep_through(void *number)
{
    enum phase at_once = crowded_phase + 1;
    patina_thread_sleep_until(neighbour_at(at_once));
    touch_fpu();
    return patina_thread_sleep_until(over_at(at_once) - (uintptr_t)number * SPACING);
}

static void sleep_among(enum phase phase, uint32_t count, bool spread)
{
    patina_thread_t threads[CROWD];
    patina_thread_sleep_until(prepare_at(phase));
    crowded_phase = phase;
    for (uint32_t i = 0; i < count; i++) {
        patina_thread_params_t params = {.priority = RIVAL_PRIORITY + spread * (count - i)};
        params.deadline = SPACING * (count - i);
        threads[i] = spawn(sleep_through, (void *)i, params);
    }
    sleep_often(phase, true, false);
    patina_thread_sleep_until(over_at(phase + 1));
    for (uint32_t i = 0; i < count; i++)
        must(patina_thread_join(threads[i], NULL));
}

int main(void)
{
    take_priority(RIVAL_PRIORITY);
    tell("crowd_size", CROWD);
    tell("priorities_size", PRIORITIES);
    time_release();
    sleep_often(PHASE_bare_sleep, false, false);
    sleep_often(PHASE_sleep, true, false);
    follow_timer();
    sleep_often(PHASE_uncontended, true, true);
    sleep_often(PHASE_contended, true, true);
    sleep_among(PHASE_crowd, CROWD, false);
    sleep_among(PHASE_priorities, PRIORITIES, true);
    sleep_often(PHASE_barred, true, false);
    return 0;
}
