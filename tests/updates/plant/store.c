/* Each edition is a different program. Only the built-in one never calls the clock, and makes no thread. */
#include "check.h"
#include "clock.h"
#include "store.h"
#include <stdlib.h>

enum { BUILT_IN, THREADED, FAULTS_IN_INIT, HANGS_IN_INIT, SPINS, PASSIVE, GREEDY };

static int calls = 100, orders;
static int strayed __attribute__((section(".noinit")));
static _Thread_local int edition = EDITION;

static int take_orders(void *)
{
    patina_endpoint_t end;
    OK(patina_channel_retrieve_recv(&end, "orders"));
    for (int order; patina_channel_recv_until(&end, &order, sizeof order, PATINA_FOREVER) > 0;)
        orders += order;
    return 1;
}

int patina_init(void)
{
    EQUAL(strayed++, 0);
    if (EDITION == THREADED) {
        EQUAL(clock_ticks(), 1000);
        CHECK(malloc(100));
        start(take_orders, NULL, 20);
    }
    if (EDITION == PASSIVE) { /* It has all its threads, since it has no main. */
        start(take_orders, NULL, 20);
        start((int (*)(void *))(void (*)(void))patina_thread_yield, NULL, 1);
    }
    if (EDITION == GREEDY) {
        EQUAL(patina_thread_create(&(patina_thread_t){0}, take_orders, NULL,
                                   &(patina_thread_params_t){.priority = 21}),
              -EPERM);
        EQUAL(patina_device_open(&(patina_device_t){0}, "uart1"), -EPERM);
        EQUAL(patina_process_create(&(patina_process_t){0}, "job", 0), -EPERM);
        EQUAL(patina_update_begin("store", 1000), -EPERM);
        EQUAL(patina_update_status("job", &(patina_slot_t){0}), -EPERM);
        EQUAL(patina_system_reboot(), -EPERM);
        CHECK(!malloc(20000));
        patina_io_print("is held to its rights\n");
        *(volatile uint8_t *)((uintptr_t)patina_init & ~1u) = 0;
        patina_io_print("FAILED: it has written its own code\n");
    }
    if (EDITION == FAULTS_IN_INIT)
        __builtin_trap();
    while (EDITION == HANGS_IN_INIT) {
    }
    return 0;
}

#if EDITION != 5
int main(void)
{
    while (EDITION == SPINS) {
    }
    return patina_thread_sleep_until(PATINA_FOREVER);
}
#endif

int store_summary(struct summary *summary)
{
    *summary = (struct summary){.edition = edition, .calls = calls++, .orders = orders};
    return 0;
}

int store_confirm(void) { return patina_update_confirm(); }
int store_crash(void) { __builtin_trap(); }
int store_wide(int a, int b, int c, int d, int e, int f) { return a + b + c + d + e + f + EDITION; }
