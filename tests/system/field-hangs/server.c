#include "server.h"
#include "../check.h"

static patina_mutex_t mutex;
static volatile int hangs_at_end;

int patina_init(void) { return patina_mutex_create(&mutex, 0); }
int server_restarts(void) { return (int)patina_process_restarts(); }

int server_spin(void)
{
    for (;;)
        __asm__ volatile("");
}

int server_work(int microseconds)
{
    for (int i = 0; i < microseconds / 10; i++)
        spin_until(in(PATINA_US(10)));
    return 0;
}

int server_lock(int work_microseconds, int sleep_microseconds)
{
    int error = patina_mutex_lock(&mutex);
    if (error)
        return error;
    server_work(work_microseconds);
    if (sleep_microseconds)
        patina_thread_sleep_until(in(PATINA_US(sleep_microseconds)));
    return patina_mutex_unlock(&mutex);
}

int server_keep_trying(void)
{
    while (patina_mutex_lock_until(&mutex, in(PATINA_US(300))) == -ETIMEDOUT) {
    }
    return patina_mutex_unlock(&mutex);
}

int server_keep_out(int microseconds)
{
    patina_preemption_disable();
    server_work(microseconds);
    patina_preemption_enable();
    return 0;
}

int server_hang_at_next_end(void) { return hangs_at_end = 1; }

void patina_client_ended(patina_component_t client)
{
    (void)client;
    while (hangs_at_end) {
    }
}

int server_quit(int status) { patina_process_exit(status); }
