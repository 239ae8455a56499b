/* An LED through its driver, on and off in turn. */
#include "rows.h"
#include <leds.h>

void time_led(patina_series_t *series, const struct row *)
{
    for (bool more = true, on = true; more; on = !on) {
        start_sample(series);
        int set = leds_set(0, on);
        more = stop_sample(series);
        MUST(set);
        MUST(leds_get(0) == on ? 0 : -EIO);
    }
}
