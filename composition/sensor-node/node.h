#ifndef NODE_H
#define NODE_H

#include <patina.h>

/* From an accelerometer, in thousandths of gravity. */
struct sample {
    uint16_t number;
    int16_t x, y, z;
};

/* Makes an event handler that fires once in each period. */
static inline int start_ticking(patina_event_t *ticks, patina_time_t period)
{
    patina_timer_t timer;
    return patina_event_create(ticks) || patina_timer_create(&timer) ||
           patina_event_add(*ticks, timer.source, 0) ||
           patina_timer_start_periodic(timer, patina_time_current() + period, period);
}

#endif
