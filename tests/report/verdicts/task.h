/* A periodic task that prints its worst response. */
#ifndef TASK_H
#define TASK_H

#include "../timing.h"

static inline int periodic(void (*job)(void), int jobs, patina_time_t period)
{
    patina_time_t worst = 0;
    for (int i = 0; i < jobs; i++) {
        patina_time_t release = START + i * period;
        patina_thread_sleep_until(release);
        job();
        patina_time_t response = patina_time_current() - release;
        worst = response > worst ? response : worst;
    }
    patina_io_print("took %u\n", (unsigned)worst);
    return 0;
}

#endif
