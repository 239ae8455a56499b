#include "../check.h"
static volatile unsigned long n;
static int spin(void *u)
{
    for (;;)
        n++;
    return 0;
}
static unsigned long work(patina_time_t from)
{
    patina_thread_t t;
    patina_thread_sleep_until(from);
    n = 0;
    patina_thread_create(&t, spin, 0, &(patina_thread_params_t){.priority = 10});
    patina_thread_sleep_until(from + PATINA_MS(10));
    patina_thread_kill(t);
    return n;
}
int main(void)
{
    unsigned long alone = work(PATINA_MS(70)), beside = work(PATINA_MS(101));
    unsigned long share = beside * 100 / alone;
    patina_io_print("alone %lu, beside a 10%% budget %lu: %lu%% of the CPU\n", alone, beside, share);
    CHECK(share >= 85);
    return passed();
}
