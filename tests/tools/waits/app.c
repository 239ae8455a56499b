#include "vault.h"
#include <patina.h>

static patina_mutex_t mutex;
static volatile int secret = 41;

static int contend(void *unused) { return patina_mutex_lock(&mutex) || patina_mutex_unlock(&mutex); }
static int doze(void *unused) { return patina_thread_sleep_until(PATINA_MS(500)); }

static __attribute__((noinline)) int visit(void)
{
    volatile int on_the_stack = 1234;
    int answer = vault_open(7);
    return answer + on_the_stack - 1234;
}

int main(void)
{
    patina_thread_t contender, sleeper;
    if (patina_mutex_create(&mutex, 0) || patina_mutex_lock(&mutex) ||
        patina_thread_create(&sleeper, doze, NULL, &(patina_thread_params_t){.priority = 20}) ||
        patina_thread_create(&contender, contend, NULL, &(patina_thread_params_t){.priority = 30}))
        return 1;

    int answer = visit();
    patina_io_print("answer %d, secret %d, at %llu ns\n", answer, secret, patina_time_current());
    if (patina_mutex_unlock(&mutex) || vault_spin(2000) || vault_crash() != -ECONNRESET)
        return 2;
    return patina_thread_join(contender, NULL) || patina_thread_join(sleeper, NULL) || vault_open(0);
}
