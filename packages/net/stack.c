#include "stack.h"
#include "link.h"
#include <lwip/init.h>
#include <lwip/netif.h>
#include <lwip/priv/tcp_priv.h>
#include <lwip/sys.h>
#include <lwip/timeouts.h>
#include <stdlib.h>

static patina_mutex_t mutex;

void stack_lock(void) { patina_mutex_lock(&mutex); }

/* The loopback runs dry, since only a client's next call can refill or drain a socket. */
int stack_unlock(int result)
{
    netif_poll_all();
    link_flush();
    patina_mutex_unlock(&mutex);
    return result;
}

int stack_wait(patina_blockpoint_t *blockpoint, patina_time_t deadline)
{
    patina_checkpoint_t checkpoint = {0};
    patina_blockpoint_wait_until(blockpoint, &checkpoint, deadline); /* This one only takes the checkpoint. */
    stack_unlock(0);
    int error = patina_blockpoint_wait_until(blockpoint, &checkpoint, deadline);
    stack_lock();
    return error;
}

int stack_result(err_t error)
{
    switch (error) {
    case ERR_OK:
        return 0;
    case ERR_MEM:
    case ERR_BUF:
        return -ENOBUFS;
    case ERR_RTE:
        return -ENETUNREACH;
    case ERR_USE:
        return -EADDRINUSE;
    case ERR_CONN:
        return -ENOTCONN;
    default:
        return -EINVAL;
    }
}

void stack_fail(const char *cause)
{
    patina_io_print("lwIP: %s\n", cause);
    abort();
}

/* The chips have no source of entropy. The times of the calls stand in for one, which is no cryptography. */
uint32_t stack_random(void)
{
    static uint64_t state;
    state = (state ^ state >> 29 ^ patina_time_current()) * 0x9E3779B97F4A7C15u + 1;
    return (uint32_t)(state >> 32);
}

u32_t sys_now(void) { return (u32_t)(patina_time_current() / PATINA_MS(1)); }

/* No timer of lwIP's is shorter than TCP's, so no client has to wake this thread for one that it starts. */
static int run_timers(void *unused)
{
    (void)unused;
    patina_time_t pause;
    do {
        stack_lock();
        sys_check_timeouts();
        pause = PATINA_MS(LWIP_MIN(sys_timeouts_sleeptime(), TCP_TMR_INTERVAL));
        stack_unlock(0);
        patina_watchdog_feed(); /* If the script gives it one, a thread that hangs with the mutex sets it off.
                                 */
    } while (patina_thread_sleep_until(patina_time_current() + pause) == 0);
    return 1;
}

int stack_run_thread(int (*entry)(void *))
{
    patina_thread_t thread;
    return patina_thread_create(&thread, entry, NULL,
                                &(patina_thread_params_t){.priority = PACKAGE_PRIORITY});
}

int stack_start(void)
{
    lwip_init();
    int error = patina_mutex_create(&mutex, 0);
    return error ? error : stack_run_thread(run_timers);
}
