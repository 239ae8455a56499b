#include "../check.h"
static volatile unsigned long ticks;
static int low(void *u)
{
    for (;; ticks++)
        patina_thread_sleep_until(patina_time_current() + PATINA_MS(1));
}
int main(void)
{
    patina_thread_t t;
    patina_thread_create(&t, low, 0, &(patina_thread_params_t){.priority = 10});
    patina_thread_sleep_until(PATINA_MS(102));
    unsigned long before = ticks;
    patina_thread_sleep_until(PATINA_MS(152));
    patina_io_print("priority 10 ran %lu times in the first 102 ms, %lu in the next 50\n", before,
                    ticks - before);
    CHECK(ticks - before >= 40);
    return passed();
}
