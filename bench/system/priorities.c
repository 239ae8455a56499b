/* A thread that keeps others out for a while, by its priority. */
#include "rows.h"

void time_priority_change(patina_series_t *series, const struct row *)
{
    patina_thread_t self = patina_thread_self();
    patina_thread_params_t raised = params_of(HIGH), lowered = raised;
    lowered.priority = LOW;
    MUST(patina_thread_set_params(self, &lowered));
    MUST(patina_thread_set_params(self, &raised));
    MUST(patina_thread_set_params(self, &lowered));
    do {
        let_load_run();
        start_sample(series);
        patina_thread_set_params(self, &raised);
        patina_thread_set_params(self, &lowered);
    } while (stop_sample(series));
}
