/* Plays the programs that test_inheritance.py generates, and prints for each the order in which its
 * steps ended, one character for a step. */
#include "../check.h"
#include "programs.h"

#define TICK PATINA_US(100)

static const struct script *program;
static patina_thread_t threads[THREADS];
static patina_mutex_t mutexes[MUTEXES];
static patina_semaphore_t finished;
static char order[THREADS * STEPS + 1];
static size_t steps_ended;

static patina_time_t tick_after(unsigned ticks) { return (patina_time_current() / TICK + ticks) * TICK; }

/* It runs a little past the tick, so that whatever is due then comes first. */
static int work(unsigned ticks)
{
    patina_time_t end = tick_after(ticks) + PATINA_US(3);
    while (patina_time_current() < end) {
        for (volatile int i = 0; i < 200; i++) {
        }
    }
    return 0;
}

static int take(struct step step)
{
    switch (step.action) {
    case LOCK:
        return patina_mutex_lock(&mutexes[step.target]);
    case LOCK_WITHIN:
        return patina_mutex_lock_until(&mutexes[step.target], tick_after(step.amount));
    case UNLOCK:
        return patina_mutex_unlock(&mutexes[step.target]);
    case SLEEP:
        return patina_thread_sleep_until(tick_after(step.amount));
    case WORK:
        return work(step.amount);
    default:
        return patina_thread_set_params(threads[step.target], &(patina_thread_params_t){step.amount});
    }
}

static int first_letter_for(int result)
{
    return result == 0            ? 'a'
           : result == -ETIMEDOUT ? 'A'
           : result == -EDEADLK   ? '0'
           : result == -EPERM     ? 'p'
                                  : '!';
}

static int play(void *arg)
{
    int self = (int)(intptr_t)arg;
    for (const struct step *step = program[self].steps; step->action != END; step++) {
        int result = take(*step);
        /* In the model only sleep and work take time. */
        CHECK(patina_time_current() % TICK < TICK * 9 / 10);
        order[steps_ended++] = (char)(first_letter_for(result) + self);
    }
    return patina_semaphore_give(&finished);
}

int main(void)
{
    OK(patina_semaphore_create(&finished, 0, THREADS));
    for (int i = 0; i < MUTEXES; i++)
        OK(patina_mutex_create(&mutexes[i], 0));

    for (int number = 0; number < PROGRAMS; number++) {
        program = programs[number];
        steps_ended = 0;
        for (int i = 0; i < THREADS; i++)
            threads[i] = start(play, (void *)i, program[i].priority);
        work(1);
        for (int i = 0; i < THREADS; i++)
            OK(patina_semaphore_take_until(&finished, in(PATINA_MS(100))));
        for (int i = 0; i < THREADS; i++)
            OK(join(threads[i]));
        patina_io_print("%.*s\n", (int)steps_ended, order);
    }
    return 0;
}
