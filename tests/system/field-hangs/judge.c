#include "../check.h"
#include "middle.h"
#include "orders.h"
#include "server.h"

/* For a report and a restart. */
#define SLACK PATINA_US(600)

static int servers, middles;

#define RESTARTED(by_server, by_middle)                                                                      \
    do {                                                                                                     \
        EQUAL(server_restarts(), servers += (by_server));                                                    \
        EQUAL(middle_restarts(), middles += (by_middle));                                                    \
    } while (0)
#define TOOK(began, least) CHECK(in(0) - (began) >= (least) && in(0) - (began) < (least) + SLACK)

static patina_process_t killed_in(enum client_order order)
{
    patina_process_t client = launch("client", order);
    nap(PATINA_US(200));
    OK(patina_process_kill(client));
    return client;
}

static void watchdogs(void)
{
    EQUAL(patina_watchdog_feed(), -EPERM);
    OK(reap(launch("spinner", FEED_IN_TIME)));
    patina_time_t began = in(0);
    EQUAL(reap(launch("spinner", SPIN_IN_INIT)), PATINA_STATUS_FAULTED);
    TOOK(began, PATINA_US(1000));
    began = in(0);
    EQUAL(reap(launch("spinner", SPIN_AT_HOME)), PATINA_STATUS_FAULTED);
    TOOK(began, PATINA_US(1700));
    began = in(0);
    EQUAL(reap(launch("spinner", SPIN_IN_SERVER)), PATINA_STATUS_FAULTED);
    TOOK(began, PATINA_US(2700));
    RESTARTED(1, 0);
}

/* The time between its patina_init and its main is not its own. */
static void late_main(void)
{
    patina_time_t began = in(0);
    OK(reap(launch("late", 0)));
    TOOK(began, PATINA_MS(1));
}

static void running_in_servers(void)
{
    patina_process_t client = killed_in(WORK);
    for (int i = 0; i < 20; i++) {
        spin_until(in(PATINA_US(200)));
        nap(PATINA_US(30));
    }
    EQUAL(reap(client), PATINA_STATUS_KILLED);
    RESTARTED(0, 0);

    client = killed_in(SPIN);
    spin_until(in(PATINA_MS(2)));
    patina_time_t began = in(0);
    EQUAL(reap(client), PATINA_STATUS_KILLED);
    TOOK(began, PATINA_MS(1));
    RESTARTED(1, 0);

    EQUAL(reap(killed_in(SPIN_BEYOND)), PATINA_STATUS_KILLED);
    RESTARTED(1, 0);
    EQUAL(reap(killed_in(POLL_BEYOND)), PATINA_STATUS_KILLED);
    RESTARTED(0, 1);
    OK(reap(launch("client", KILL_OWN_THREAD)));
    RESTARTED(1, 0);
    OK(reap(launch("client", HANG_AT_END)));
    RESTARTED(1, 0);
}

static int hold(void *order)
{
    const int *microseconds = order;
    return server_lock(microseconds[0], microseconds[1]);
}

/* Gives the result of the holder's call. */
static int wait_behind(enum client_order order, int work, int sleep, patina_time_t preemption)
{
    patina_thread_t holder = start(hold, (int[]){work, sleep}, 2);
    nap(PATINA_US(50));
    patina_process_t client = killed_in(order);
    spin_until(in(preemption));
    EQUAL(reap(client), PATINA_STATUS_KILLED);
    return join(holder);
}

static void waiting_in_servers(void)
{
    OK(wait_behind(LOCK, 800, 0, PATINA_MS(3)));
    OK(wait_behind(LOCK, 0, 800, 0));
    RESTARTED(0, 0);
    EQUAL(wait_behind(LOCK, 0, 100000, 0), -ECONNRESET);
    EQUAL(wait_behind(LOCK, 100000, 0, 0), -ECONNRESET);
    RESTARTED(2, 0);

    OK(wait_behind(KEEP_TRYING, 800, 0, PATINA_MS(3)));
    RESTARTED(0, 0);
    EQUAL(wait_behind(KEEP_TRYING, 0, 1600, 0), -ECONNRESET);
    EQUAL(wait_behind(KEEP_TRYING, 1600, 0, 0), -ECONNRESET);
    RESTARTED(2, 0);
}

static int keep_out(void *microseconds) { return server_keep_out(*(int *)microseconds); }

/* Gives the result of the holder's call. */
static int wait_outside(int work, patina_time_t preemption)
{
    patina_thread_t holder = start(keep_out, &work, 2);
    nap(PATINA_US(50));
    patina_process_t client = killed_in(LOCK);
    spin_until(in(preemption));
    EQUAL(reap(client), PATINA_STATUS_KILLED);
    return join(holder);
}

static void preemption_locks(void)
{
    OK(wait_outside(800, PATINA_MS(1)));
    RESTARTED(0, 0);
    EQUAL(wait_outside(1600, 0), -ECONNRESET);
    RESTARTED(1, 0);
}

static void exits(void)
{
    EQUAL(reap(launch("quitter", 0)), 2);
    patina_process_t quitter = launch("quitter", 1);
    nap(PATINA_US(200));
    OK(patina_process_kill(quitter));
    EQUAL(reap(quitter), PATINA_STATUS_KILLED);
    EQUAL(server_quit(3), -ECONNRESET);
    EQUAL(server_quit(0), -ECONNRESET);
    RESTARTED(2, 0);
}

/* Its budget pays for its feeding, its misses and its reports. */
static void tiny_watchdog(void)
{
    patina_process_t feeder = launch("feeder", 0);
    patina_time_t end = in(PATINA_MS(10)), lost = 0;
    for (patina_time_t last = in(0), now; (now = in(0)) < end; last = now)
        lost += now - last > 500 ? now - last : 0;
    CHECK(lost > PATINA_US(500) && lost < PATINA_US(1120));
    OK(patina_process_kill(feeder));
    reap(feeder);
}

int main(void)
{
    watchdogs();
    late_main();
    running_in_servers();
    waiting_in_servers();
    preemption_locks();
    exits();
    tiny_watchdog();
    launch("starved", 0);
    nap(PATINA_MS(2));
    patina_reset_t reset;
    OK(patina_system_last_reset(&reset));
    CHECK(reset.cause == PATINA_RESET_POWER_ON && reset.reboots == 0 && !reset.component[0]);
    EQUAL(patina_system_reboot(), -EPERM);
    return passed();
}
