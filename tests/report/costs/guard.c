/* A second gauge, for the phases with a preemption lock. Linking one makes every preemption dearer. */
#include "phases.h"

static int come_often(void *)
{
    for (int i = 0; i < EVENTS; i++) {
        patina_thread_sleep_until(neighbour_at(PHASE_held_back) + i * SPACING);
        touch_fpu();
    }
    return patina_thread_sleep_until(over_at(PHASE_held_back));
}

static uint32_t time_lost_in(enum phase phase, uint32_t stretches)
{
    patina_thread_sleep_until(gauge_at(phase));
    touch_fpu();
    patina_time_t start = patina_time_current();
    for (uint32_t i = 0; i < stretches; i++) {
        patina_preemption_disable();
        spin_in_fpu((uint32_t)WORK / stretches);
        patina_preemption_enable();
    }
    return patina_time_current() - start - WORK;
}

int main(void)
{
    tell_loss(PHASE_barred, time_lost_in(PHASE_barred, 1));
    tell_loss(PHASE_polling_barred, time_lost_in(PHASE_polling_barred, 1));
    patina_thread_t rival = spawn(come_often, NULL, (patina_thread_params_t){.priority = RIVAL_PRIORITY});
    tell_loss(PHASE_held_back, time_lost_in(PHASE_held_back, HOLDS));
    return patina_thread_join(rival, NULL);
}
