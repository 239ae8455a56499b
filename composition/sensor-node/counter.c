/* Counts in binary on the LEDs, four times a second. */
#include "node.h"
#include <leds.h>

enum { STEPS = 15 };

int main(void)
{
    patina_event_t ticks;
    if (start_ticking(&ticks, PATINA_MS(250)))
        return 1;
    for (unsigned count = 1; count <= STEPS; count++) {
        if (patina_event_wait(ticks, &(patina_notice_t){0}))
            return 1;
        for (unsigned led = 0; led < LED_COUNT; led++) {
            if (leds_set(led, count >> led & 1))
                return 1;
        }
    }
    patina_io_print("counted to %u, and the LEDs show %d%d\n", STEPS, leds_get(1), leds_get(0));
    return 0;
}
