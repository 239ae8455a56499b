/* Runs each race again and again, with the rival's alarm a little later each time, until the alarm
 * comes after the operation. A step of the alarm is shorter than an instruction. */
#include "race.h"

#define COARSE_STEP (32 * STEP)
#define REHEARSAL   0

enum phase { BEFORE, DURING, AFTER };

patina_thread_t actor;
int actor_status;

static const struct race *race;
static patina_semaphore_t rival_starts, rival_is_done;
static patina_time_t delay;
static volatile enum phase phase, phase_at_alarm;

int join(patina_thread_t thread)
{
    int status;
    OK(patina_thread_join_until(thread, &status, from_now(PATINA_MS(100))));
    return status;
}

static int run_rival(void *)
{
    while (patina_semaphore_take(&rival_starts) == 0) {
        if (delay != REHEARSAL)
            OK(patina_thread_sleep_until(from_now(delay)));
        phase_at_alarm = phase;
        race->rival();
        OK(patina_semaphore_give(&rival_is_done));
    }
    return 1;
}

static void end_operation(void)
{
    probe_end();
    phase = AFTER;
}

static int run_actor(void *)
{
    if (race->prepare)
        race->prepare();
    if (delay != REHEARSAL) {
        OK(patina_semaphore_give(&rival_starts));
        if (phase_at_alarm == AFTER)
            probe_begin();
    }
    phase = DURING;
    race->act();
    end_operation();
    return 0;
}

/* This thread is the least urgent: it goes on when the operation has ended, or waits. */
static void run_once(patina_time_t alarm_delay)
{
    delay = alarm_delay;
    phase = BEFORE;
    phase_at_alarm = AFTER;
    OK(patina_thread_create(&actor, run_actor, NULL, &(patina_thread_params_t){.priority = ACTOR}));
    end_operation();
    if (delay == REHEARSAL)
        OK(patina_semaphore_give(&rival_starts));
    OK(patina_semaphore_take_until(&rival_is_done, from_now(PATINA_MS(100))));
    actor_status = join(actor);
    race->check();
}

/* The rehearsal settles what the last trial left, so that every trial takes the same path. */
static enum phase trial(patina_time_t alarm_delay)
{
    run_once(REHEARSAL);
    run_once(alarm_delay);
    return phase_at_alarm;
}

static void sweep(void)
{
    static uint32_t random_state = SEED;
    patina_time_t at = COARSE_STEP;
    while (trial(at + 4 * COARSE_STEP) == BEFORE)
        at += 4 * COARSE_STEP;
    while (trial(at + COARSE_STEP) == BEFORE)
        at += COARSE_STEP;
    bool samples = race >= races + EXHAUSTIVE_RACES;
    for (at -= COARSE_STEP / 2; trial(at) != AFTER;)
        at += samples ? STEP * (1 + random_next(&random_state) % 128) : STEP;
    /* The probe records this undisturbed path, and takes the empty one as the end of the race. */
    trial(at + PATINA_MS(1));
    probe_begin();
    probe_end();
}

int main(void)
{
    races_init();
    OK(patina_semaphore_create(&rival_starts, 0, 1));
    OK(patina_semaphore_create(&rival_is_done, 0, 1));
    spawn(run_rival, NULL, RIVAL);
    for (race = races; race < races + race_count; race++) {
        patina_io_print("%s\n", race->name);
        OK(patina_thread_sleep_until(from_now(PATINA_MS(1))));
        sweep();
    }
    return 0;
}
