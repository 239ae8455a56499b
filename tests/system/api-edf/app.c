#include "../check.h"

struct job {
    char letter;
    unsigned priority, release_us, deadline_us, finish_us;
};

static patina_time_t origin;

static int run(void *arg)
{
    const struct job *job = arg;
    OK(patina_thread_sleep_until(origin + PATINA_US(job->release_us)));
    spin_until(origin + PATINA_US(job->finish_us));
    mark(job->letter);
    return 0;
}

int main(void)
{
    /* Absolute deadlines: a 5000, b 1200, c 5400, d 9300. c has a shorter relative one than a. */
    static struct job jobs[] = {
        {'a', 10, 0, 5000, 2000},
        {'b', 10, 200, 1000, 800},
        {'c', 10, 1400, 4000, 0},
        {'d', 11, 300, 9000, 400},
    };
    patina_thread_t threads[4];
    origin = in(PATINA_MS(2));
    for (int i = 0; i < 4; i++) {
        patina_thread_params_t params = {.priority = jobs[i].priority,
                                         .deadline = PATINA_US(jobs[i].deadline_us)};
        OK(patina_thread_create(&threads[i], run, &jobs[i], &params));
    }
    for (int i = 0; i < 4; i++)
        OK(join(threads[i]));
    TRAIL("dbac");
    return passed();
}
