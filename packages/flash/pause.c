/* Of a killed thread's waits, only that for a mutex is not cut short. So a keeper sleeps in its place while
 * it holds a gate. It shuts the other gate before it opens this one, so the next pause finds one shut. */
#include "pause.h"
#include <package.h>

static patina_mutex_t gates[2];
static patina_semaphore_t asked, is_ready;
static patina_time_t wanted;

static int keep_gates(void *unused)
{
    (void)unused;
    patina_mutex_lock(&gates[0]);
    patina_semaphore_give(&is_ready);
    for (unsigned turn = 0; patina_semaphore_take(&asked) == 0; turn = !turn) {
        patina_thread_sleep_until(wanted);
        patina_mutex_lock(&gates[!turn]);
        patina_mutex_unlock(&gates[turn]);
    }
    return 1;
}

void pause_until(patina_time_t deadline)
{
    static unsigned turn;
    if (patina_thread_sleep_until(deadline) == 0)
        return;
    wanted = deadline;
    patina_semaphore_give(&asked);
    patina_mutex_lock(&gates[turn]);
    patina_mutex_unlock(&gates[turn]);
    turn = !turn;
}

int pause_start(void)
{
    patina_thread_t keeper;
    patina_thread_params_t params = {.priority = PACKAGE_PRIORITY};
    bool has_all = patina_mutex_create(&gates[0], 0) == 0 && patina_mutex_create(&gates[1], 0) == 0 &&
                   patina_semaphore_create(&asked, 0, 1) == 0 &&
                   patina_semaphore_create(&is_ready, 0, 1) == 0 &&
                   patina_thread_create(&keeper, keep_gates, NULL, &params) == 0;
    return has_all ? patina_semaphore_take(&is_ready) : -ENOMEM;
}
