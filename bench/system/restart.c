/* Restarts of a small server. */
#include "fragile.h"
#include "rows.h"

/* The second call waits for the server's next run. */
void time_restart(patina_series_t *series, const struct row *)
{
    for (bool more = true; more;) {
        patina_measure_start(series);
        int crashed = fragile_crash(), served = fragile_nothing();
        more = patina_measure_stop(series);
        MUST(crashed == -ECONNRESET ? served : -EPROTO);
        sleep_for(PATINA_MS(SLOWNESS));
    }
}
