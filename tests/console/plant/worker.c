#include "worker.h"
#include <patina.h>
#include <stdio.h>

static patina_semaphore_t ordered;
static _Atomic enum order pending;
static _Atomic patina_time_t due;

int worker_order(enum order order, unsigned delay)
{
    pending = order;
    due = patina_time_current() + PATINA_MS(delay);
    return patina_semaphore_give(&ordered);
}

static int use_stack(void *arg)
{
    volatile char bytes[1200];
    bytes[0] = 1;
    patina_thread_sleep_until(PATINA_FOREVER);
    return bytes[0] + (arg != NULL);
}

static void grow(void)
{
    patina_thread_t thread;
    patina_thread_create(&thread, use_stack, NULL,
                         &(patina_thread_params_t){.priority = 7, .stack_size = 4096});
    patina_thread_sleep_until(patina_time_current() + PATINA_MS(20));
    printf("grown\n");
}

int patina_init(void) { return patina_semaphore_create(&ordered, 0, 8); }

int main(void)
{
    printf("run %u\n", patina_process_restarts());
    while (patina_semaphore_take(&ordered) == 0) {
        patina_thread_sleep_until(due);
        if (pending == ORDER_LOG)
            patina_log(PATINA_LOG_WARNING, "from the side");
        if (pending == ORDER_CRASH)
            __builtin_trap();
        if (pending == ORDER_GROW)
            grow();
        while (pending == ORDER_SPIN) {
        }
    }
    return 1;
}
