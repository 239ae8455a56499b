/* The clock's own check, invocations, switches and restarts. */
#include "fragile.h"
#include "rows.h"

/* One sample of exactly 2 * turns + 1 instructions. */
static bool time_loop(patina_series_t *series, uint32_t turns)
{
    uint32_t more;
    __asm__ volatile("mov r0, %1\n bl patina_measure_start\n"
                     "mov r1, %2\n 1: subs r1, r1, #1\n bne 1b\n"
                     "mov r0, %1\n bl patina_measure_stop\n mov %0, r0"
                     : "=r"(more)
                     : "r"(series), "r"(turns)
                     : "r0", "r1", "r2", "r3", "ip", "lr", "cc", "memory");
    return more;
}

void time_known_loops(patina_series_t *series, const struct row *)
{
    for (uint32_t turns = 1; time_loop(series, turns); turns++) {
    }
}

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

/* The second call waits for the server's next run. */
void time_restart(patina_series_t *series, const struct row *)
{
    for (bool more = true; more;) {
        patina_measure_start(series);
        int crashed = fragile_crash(), served = fragile_nothing();
        more = patina_measure_stop(series);
        MUST(crashed == -ECONNRESET ? served : -EPROTO);
        sleep_for(PATINA_MS(1));
    }
}
