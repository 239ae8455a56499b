/* The gauge does a known amount of work in each phase, and prints how much longer that took. Meanwhile a
 * neighbour makes the scheduler do one thing many times. They agree on the phases by the clock alone. */
#ifndef PHASES_H
#define PHASES_H

#include "../timing.h"

#define EACH_PHASE(X)                                                                                        \
    X(alone)                                                                                                 \
    X(bare_sleep)                                                                                            \
    X(bare_device)                                                                                           \
    X(sleep) X(device) X(timer) X(uncontended) X(contended) X(low_interrupt) X(idle_alarm) X(slice_alone)    \
        X(slice_shared) X(throttle) X(spinning) X(polling) X(polling_fpu) X(buzzing) X(crowd)                \
            X(crowd_at_once) X(priorities) X(priorities_at_once)

#define AS_CONSTANT(name) PHASE_##name,
enum phase { EACH_PHASE(AS_CONSTANT) PHASE_barred, PHASE_held_back, PHASES };

#define GAUGE_PRIORITY 10
#define RIVAL_PRIORITY 20

#define WORK    PATINA_MS(10) /* the gauge's, in each phase */
#define EVENTS  64
#define SPACING PATINA_US(130)
#define HOLDS   200 /* each ends well before the next event */
#define SLICE   PATINA_US(50)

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

#endif
