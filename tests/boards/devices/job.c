/* Prints the nanoseconds from its release to the end of five million instructions. */
#include "../../system/check.h"

int main(void)
{
    unsigned rounds = 2500000;
    patina_time_t release = in(PATINA_US(START_US));
    OK(patina_thread_sleep_until(release));
    __asm__ volatile("1: subs %0, #1\n bne 1b" : "+r"(rounds) : : "cc");
    patina_io_print("%llu\n", patina_time_current() - release);
    return 0;
}
