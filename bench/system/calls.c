/* Invocations and switches. */
#include "rows.h"

void time_invocation(patina_series_t *series, const struct row *)
{
    MUST(peer_nothing());
    do {
        patina_measure_start(series);
        peer_nothing();
    } while (patina_measure_stop(series));
}

static void stop_after_yields(patina_series_t *series)
{
    do
        patina_thread_yield();
    while (patina_measure_stop(series));
}

static int yield_forever(void *series)
{
    for (;;) {
        patina_measure_start(series);
        patina_thread_yield();
    }
    return 0;
}

void time_thread_switch(patina_series_t *series, const struct row *row)
{
    patina_thread_t equal = spawn(yield_forever, series, row->sender);
    stop_after_yields(series);
    dismiss(equal);
}

void time_process_switch(patina_series_t *series, const struct row *row)
{
    MUST(peer_begin_yielding(row->sender));
    stop_after_yields(series);
    MUST(peer_end());
}
