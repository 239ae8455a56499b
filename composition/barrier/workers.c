/* Three workers of different speeds keep in step. */
#include "barrier.h"
#include <patina.h>

#define WORKERS 3
#define ROUNDS  3

static struct barrier barrier;

static int work(void *arg)
{
    int self = (int)(intptr_t)arg;
    for (int round = 0; round < ROUNDS; round++) {
        patina_thread_sleep_until(patina_time_current() + PATINA_MS(1 + 5 * self));
        patina_io_print("worker %d finished round %d\n", self, round);
        if (barrier_wait(&barrier) < 0)
            return 1;
    }
    return 0;
}

int main(void)
{
    patina_thread_t workers[WORKERS];
    if (barrier_create(&barrier, WORKERS))
        return 1;
    for (intptr_t i = 0; i < WORKERS; i++) {
        if (patina_thread_create(&workers[i], work, (void *)i, &(patina_thread_params_t){.priority = 10}))
            return 1;
    }
    for (int i = 0, status; i < WORKERS; i++) {
        if (patina_thread_join(workers[i], &status) || status)
            return 1;
    }
    return 0;
}
