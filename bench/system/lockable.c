/* A component that uses the preemption lock. */
#include "rows.h"
#include "yields.h"

void time_preemption_lock(patina_series_t *series, const struct row *)
{
    do {
        start_sample(series);
        patina_preemption_disable();
        patina_preemption_enable();
    } while (stop_sample(series));
}

void time_lockable_switch(patina_series_t *, const struct row *row) { yield_to_a_thread(row->sender); }
