/* In each case a thread waits for the buzzer, and the main thread computes until well after it has rung. */
#include "../../system/check.h"

#include "../../report/timing.h"

enum { OWN = 20, DELAY = 64000 };
#define LONG PATINA_US(200)

static patina_device_t buzzer;

static void compute(void)
{
    spin_until(in(LONG));
    mark('m');
}

static int await_buzzer(patina_time_t deadline)
{
    buzzer_arm(buzzer.registers);
    return patina_device_wait_until(&buzzer, deadline);
}

static int answer(void *)
{
    OK(await_buzzer(PATINA_FOREVER));
    buzzer_lower(buzzer.registers);
    mark('a');
    return 0;
}

static int give_up(void *)
{
    EQUAL(await_buzzer(in(DELAY / 4)), -ETIMEDOUT);
    mark('t');
    nap(2 * LONG);
    mark('n');
    OK(patina_device_wait_until(&buzzer, 0));
    buzzer_lower(buzzer.registers);
    return 0;
}

static int join_the_wait(void *)
{
    OK(patina_device_wait_until(&buzzer, PATINA_FOREVER));
    buzzer_lower(buzzer.registers);
    mark('j');
    return 0;
}

static int answer_at_length(void *)
{
    answer(NULL);
    spin(2 * LONG);
    mark('e');
    return 0;
}

static int wake_meanwhile(void *)
{
    nap(2 * DELAY);
    mark('w');
    return 0;
}

static int compute_as_an_equal(void *)
{
    nap(DELAY + DELAY / 2);
    mark('q');
    return 0;
}

static void set_params(patina_thread_t thread, patina_thread_params_t params)
{
    OK(patina_thread_set_params(thread, &params));
}

static void finish(patina_thread_t thread, const char *order)
{
    compute();
    join(thread);
    TRAIL(order);
    nap(PATINA_MS(10));
}

static void try_changes_during_the_wait(void)
{
    finish(start(answer, NULL, 30), "am");
    finish(start(give_up, NULL, 30), "tmn");

    patina_thread_t thread = start(answer, NULL, 30);
    set_params(thread, (patina_thread_params_t){.priority = OWN - 1});
    finish(thread, "ma");

    thread = start(answer, NULL, 30);
    OK(patina_thread_suspend(thread));
    compute();
    OK(patina_thread_resume(thread));
    finish(thread, "mam");

    thread = start(answer, NULL, 30);
    patina_thread_t joiner = start(join_the_wait, NULL, 31);
    compute();
    OK(patina_thread_kill(thread));
    join(joiner);
    finish(thread, "jmm");
}

static void try_rivals(void)
{
    patina_thread_t rival = start(wake_meanwhile, NULL, 31);
    finish(start(answer_at_length, NULL, 30), "awem");
    join(rival);

    rival = start(compute_as_an_equal, NULL, 30);
    finish(spawn(answer_at_length, NULL, (patina_thread_params_t){.priority = 30, .slice = LONG}), "aqem");
    join(rival);

    patina_thread_t thread = start(answer, NULL, 30);
    set_params(patina_thread_self(), (patina_thread_params_t){.priority = 30});
    finish(thread, "ma");
    set_params(patina_thread_self(), (patina_thread_params_t){.priority = OWN});
}

/* Among equals, the deadline counts from the interrupt. */
static void try_deadline(patina_time_t deadline, const char *order)
{
    patina_thread_t thread =
        spawn(answer, NULL, (patina_thread_params_t){.priority = OWN, .deadline = deadline});
    nap(DELAY / 4);
    set_params(patina_thread_self(), (patina_thread_params_t){.priority = OWN, .deadline = PATINA_MS(1)});
    finish(thread, order);
    set_params(patina_thread_self(), (patina_thread_params_t){.priority = OWN});
}

int main(void)
{
    OK(patina_device_open(&buzzer, BUZZER));
    buzzer_prepare(buzzer.registers, DELAY);
    nap(PATINA_MS(10));
    try_changes_during_the_wait();
    try_rivals();
    try_deadline(PATINA_US(900), IS_EDF ? "am" : "ma");
    try_deadline(PATINA_US(990), "ma");
    passed();

    /* The neighbour times the rest. An alarm rings during the wait, so none is left over for the budget. */
    OK(patina_thread_sleep_until(START));
    OK(await_buzzer(PATINA_FOREVER));
    for (;;) {
    }
}
