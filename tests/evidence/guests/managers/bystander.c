/* Uses threads, time and memory, and none of the three managers. */
#include "timeline.h"

static int do_nothing(void *) { return 0; }

int main(void)
{
    unsigned step = 0;
    for (; step < STEPS; step++) {
        OK(patina_thread_sleep_until(START + step * STEP));
        OK(patina_thread_join(spawn(do_nothing, NULL, 10), NULL));
        CHECK(patina_time_current() < START + (step + 1) * STEP);
    }
    patina_io_print("%u steps on time\n", step);
    return 0;
}
