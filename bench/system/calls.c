/* Invocations, switches, and the interrupt that changes the component. */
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

void time_thread_switch(patina_series_t *, const struct row *row) { yield_to_a_thread(row->sender); }

void time_process_switch(patina_series_t *, const struct row *row)
{
    struct shared *shared = prepare_yields();
    MUST(peer_begin_yielding(row->sender));
    stop_after_yields(shared);
    MUST(peer_end());
}

void time_interrupt_of_peer(patina_series_t *series, const struct row *row)
{
    MUST(peer_begin_spinning(row->sender));
    time_delayed_interrupts(series);
    MUST(peer_end());
}
