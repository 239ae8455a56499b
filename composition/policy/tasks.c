/* Three jobs of one priority. First come, first served would finish them as they are listed, and
 * earliest deadline first would not let "steer", which is due at 9 ms, preempt "filter", due at 8. */
#include <patina.h>

#define JOBS 3

static struct job {
    const char *name;
    unsigned release_ms, work_ms, deadline_ms;
} jobs[JOBS] = {{"log", 0, 2, 20}, {"filter", 0, 6, 8}, {"steer", 5, 1, 4}};

static patina_time_t epoch;

/* Counts only the time in which this thread ran: a long step of the clock is a preemption. */
static void compute_for(patina_time_t duration)
{
    for (patina_time_t spent = 0, last = patina_time_current(); spent < duration;) {
        patina_time_t step = patina_time_current() - last;
        last += step;
        spent += step < PATINA_US(100) ? step : 0;
    }
}

static int run_job(void *arg)
{
    const struct job *job = arg;
    patina_thread_sleep_until(epoch + PATINA_MS(job->release_ms));
    compute_for(PATINA_MS(job->work_ms));
    patina_io_print("%s finished at %u ms\n", job->name,
                    (unsigned)((patina_time_current() - epoch) / PATINA_MS(1)));
    return 0;
}

int main(void)
{
    epoch = patina_time_current() + PATINA_MS(1);
    for (int i = 0; i < JOBS; i++) {
        patina_thread_t thread;
        patina_thread_params_t params = {.priority = 10, .deadline = PATINA_MS(jobs[i].deadline_ms)};
        if (patina_thread_create(&thread, run_job, &jobs[i], &params))
            return 1;
    }
    patina_thread_exit(0); /* The process ends with its last thread. */
}
