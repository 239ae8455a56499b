#include "../check.h"
#include "server.h"

/* The naps leave the server a few instructions at a time. */
int main(void)
{
    patina_thread_sleep_until(THE_END);
    for (patina_time_t pause = 500;; pause += 10) {
        nap(pause);
        OK(server_ping());
    }
}
