/* Restarts of a small server. */
#include "fragile.h"
#include "rows.h"

/* The second call waits for the server's next run. */
void time_restart(patina_series_t *series, const struct row *)
{
    for (bool more = true; more;) {
        let_load_run();
        start_sample(series);
        int crashed = fragile_crash(), served = fragile_nothing();
        more = stop_sample(series);
        MUST(crashed == -ECONNRESET ? served : -EPROTO);
        sleep_for(PATINA_MS(SLOWNESS));
    }
}
