#include "guest.h"

static int work(void *)
{
    while (patina_time_current() < PATINA_FOREVER)
        patina_thread_sleep_until(from_now(PATINA_US(30)));
    return 0;
}

int main(void)
{
    spawn(work, NULL, 5);
    patina_thread_sleep_until(from_now(PATINA_US(400)));
    __builtin_trap();
}
