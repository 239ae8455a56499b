/* The clock's own check. */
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
