#include "../check.h"
#include "orders.h"
#include "server.h"
static __attribute__((noinline)) void spin(void)
{
    for (;;)
        __asm__ volatile("");
}

static int doze(void *unused)
{
    (void)unused;
    return patina_thread_sleep_until(PATINA_FOREVER);
}

int patina_init(void)
{
    if (patina_process_arg() == SPIN_IN_INIT)
        spin();
    spin_until(in(PATINA_US(700)));
    return 0;
}

int main(void)
{
    if (patina_process_arg() == SPIN_AT_HOME) {
        start(doze, NULL, 63);
        patina_thread_yield();
        spin();
    }
    if (patina_process_arg() == SPIN_IN_SERVER)
        server_spin();
    for (int i = 0; i < 5; i++) {
        spin_until(in(PATINA_US(900)));
        OK(patina_watchdog_feed());
    }
    return 0;
}
