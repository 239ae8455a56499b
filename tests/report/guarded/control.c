#include <patina.h>

/* QEMU counts a nanosecond for each of the two instructions. */
static void compute(unsigned nanoseconds)
{
    __asm__ volatile("1: subs %0, #2\n bhi 1b" : "+r"(nanoseconds) : : "cc");
}

int main(void)
{
    patina_time_t release = patina_time_current(), worst = 0;
    for (int job = 0; job < 40; job++) {
        patina_thread_sleep_until(release += PATINA_US(617));
        compute(PATINA_US(109));
        patina_watchdog_feed();
        patina_time_t response = patina_time_current() - release;
        worst = response > worst ? response : worst;
    }
    patina_io_print("worst %u\n", (unsigned)worst);
    return 0;
}
