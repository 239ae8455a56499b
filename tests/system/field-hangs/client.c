#include "../check.h"
#include "middle.h"
#include "orders.h"
#include "server.h"

static int spin_in_server(void *unused)
{
    (void)unused;
    return server_spin();
}

static int kill_own_thread(void)
{
    patina_thread_t thread = start(spin_in_server, NULL, 9);
    nap(PATINA_US(100));
    OK(patina_thread_kill(thread));
    return join(thread) == PATINA_STATUS_KILLED ? 0 : 1;
}

int main(void)
{
    switch (patina_process_arg()) {
    case SPIN:
        return server_spin();
    case WORK:
        return server_work(900);
    case LOCK:
        return server_lock(0, 0);
    case KEEP_TRYING:
        return server_keep_trying();
    case SPIN_BEYOND:
        return middle_spin_beyond();
    case POLL_BEYOND:
        return middle_poll_beyond();
    case KILL_OWN_THREAD:
        return kill_own_thread();
    default:
        return !server_hang_at_next_end();
    }
}
