/* Invocations and switches. */
#include "rows.h"
#include "yields.h"

void time_invocation(patina_series_t *series, const struct row *)
{
    MUST(peer_nothing());
    do {
        let_load_run();
        start_sample(series);
        peer_nothing();
    } while (stop_sample(series));
}

static struct shared *prepare_yields(void)
{
    struct shared *shared = map_shared();
    shared->release = patina_time_current() + PATINA_MS(5 * SLOWNESS);
    shared->starter_waits = false;
    return shared;
}

void time_thread_switch(patina_series_t *, const struct row *row)
{
    struct shared *shared = prepare_yields();
    patina_thread_t equal = spawn(yield_forever, shared, row->sender);
    stop_after_yields(shared);
    dismiss(equal);
}

void time_process_switch(patina_series_t *, const struct row *row)
{
    struct shared *shared = prepare_yields();
    MUST(peer_begin_yielding(row->sender));
    stop_after_yields(shared);
    MUST(peer_end());
}
