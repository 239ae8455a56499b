/* The gauge does a known amount of work in each phase, and prints how much longer that took. Meanwhile a
 * neighbour makes the scheduler do one thing many times. They agree on the phases by the clock alone. */
#ifndef PHASES_H
#define PHASES_H

#include "../timing.h"

/* test_costs.py reads these names. */
enum phase {
    PHASE_alone,
    PHASE_bare_sleep,
    PHASE_bare_device,
    PHASE_sleep,
    PHASE_device,
    PHASE_timer,
    PHASE_uncontended,
    PHASE_contended,
    PHASE_low_interrupt,
    PHASE_idle_alarm,
    PHASE_stale_timeout,
    PHASE_slice_alone,
    PHASE_slice_shared,
    PHASE_throttle,
    PHASE_spent,
    PHASE_spent_with_sleepers,
    PHASE_spinning,
    PHASE_polling,
    PHASE_polling_fpu,
    PHASE_buzzing,
    PHASE_crowd,
    PHASE_crowd_at_once,
    PHASE_priorities,
    PHASE_priorities_at_once,
    PHASE_barred,
    PHASE_polling_barred,
    PHASE_held_back,
    PHASES
};

#define GAUGE_PRIORITY 10
#define RIVAL_PRIORITY 20

#define WORK            PATINA_MS(10) /* the gauge's, in each phase */
#define BEFORE_A_REFILL PATINA_US(500)
#define EVENTS          64
#define SPACING         PATINA_US(130)
#define HOLDS           200 /* each ends well before the next event */
#define SLICE           PATINA_US(50)

/* The neighbour has long been ready when the gauge starts, and begins soon after. */
INLINE patina_time_t prepare_at(enum phase phase) { return START + phase * PATINA_MS(50); }
INLINE patina_time_t gauge_at(enum phase phase) { return prepare_at(phase) + PATINA_MS(20); }
INLINE patina_time_t neighbour_at(enum phase phase) { return gauge_at(phase) + PATINA_US(50); }
INLINE patina_time_t over_at(enum phase phase) { return gauge_at(phase) + PATINA_MS(20); }

INLINE void take_priority(unsigned priority)
{
    patina_thread_params_t params = {.priority = priority, .deadline = SPACING};
    must(patina_thread_set_params(patina_thread_self(), &params));
}

INLINE void tell(const char *name, uint32_t value) { patina_io_print("%s = %u\n", name, (unsigned)value); }
INLINE void tell_loss(enum phase phase, uint32_t lost)
{
    patina_io_print("phase%d = %u\n", phase, (unsigned)lost);
}

#endif
