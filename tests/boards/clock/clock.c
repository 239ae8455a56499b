/* Says how long a million instructions took by the system's clock, and that a sleep is punctual. */
#include "../../system/check.h"

int main(void)
{
    unsigned rounds = 500000;
    patina_time_t start = patina_time_current();
    __asm__ volatile("1: subs %0, #1\n bne 1b" : "+r"(rounds) : : "cc");
    patina_io_print("%llu\n", patina_time_current() - start);

    /* Long enough to carry the timer's count into its upper word. */
    patina_time_t deadline = in(PATINA_MS(60000));
    OK(patina_thread_sleep_until(deadline));
    CHECK(patina_time_current() - deadline < PATINA_US(5));
    return 7;
}
