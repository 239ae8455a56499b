/* Preempts the gauge with a device, and for as long as a small budget lets it. */
#include "phases.h"
#include <stdbool.h>

#define SLEEPERS 7
#define PERIODS  8
#define PAUSE    PATINA_US(3)

static patina_device_t buzzer;

INLINE void await_buzzer(patina_time_t deadline)
{
    buzzer_arm(buzzer.registers);
    must(patina_device_wait_until(&buzzer, deadline));
    buzzer_lower(buzzer.registers);
}

INLINE void drive(enum phase phase, bool is_bare)
{
    buzzer_prepare(buzzer.registers, SPACING);
    patina_thread_sleep_until(gauge_at(phase) - PATINA_US(10));
    for (int i = 0; i < EVENTS; i++) {
        await_buzzer(is_bare ? PATINA_FOREVER : over_at(phase));
        if (!is_bare)
            touch_fpu();
    }
    patina_thread_sleep_until(over_at(phase));
}

static void interrupt_from_below(void)
{
    take_priority(GAUGE_PRIORITY - 1);
    patina_thread_sleep_until(gauge_at(PHASE_low_interrupt) - PATINA_US(10));
    await_buzzer(over_at(PHASE_low_interrupt));
    take_priority(RIVAL_PRIORITY);
}

static void run_out(void)
{
    patina_thread_sleep_until(neighbour_at(PHASE_throttle));
    spin_in_fpu(PERIODS * BUDGET);
    patina_time_t took = patina_time_current() - neighbour_at(PHASE_throttle);
    patina_thread_sleep_until(over_at(PHASE_throttle));
    tell("throttle_work", PERIODS * BUDGET);
    tell("throttle_count", (uint32_t)took / PERIOD);
}

static int wake_in_debt(void *number)
{
    patina_time_t spent = neighbour_at(PHASE_spent_with_sleepers) + 2 * BUDGET;
    return patina_thread_sleep_until(spent + (uintptr_t)number * PATINA_US(10));
}

static void spend_once(enum phase phase, uint32_t sleepers)
{
    patina_thread_sleep_until(prepare_at(phase));
    for (uint32_t i = 0; i < sleepers; i++)
        spawn(wake_in_debt, (void *)i, (patina_thread_params_t){.priority = RIVAL_PRIORITY});
    patina_thread_sleep_until(neighbour_at(phase));
    spin(BUDGET);
    patina_thread_sleep_until(over_at(phase));
}

/* Its period starts anew as it wakes, so it spends just so many budgets. */
INLINE void preempt_often(enum phase phase, const char *name)
{
    uint32_t count = 0;
    patina_time_t end = neighbour_at(phase) + PERIODS * PERIOD;
    patina_thread_sleep_until(neighbour_at(phase));
    for (patina_time_t now; (now = patina_time_current()) < end; count++) {
        spin(count * 14 % 80); /* so that the clock's ticks fall anywhere in the scheduler's path */
        if (phase == PHASE_buzzing) {
            spin(BUDGET * BUZZER_SHORTEST_DELAY / PERIOD); /* or the budget would last */
            await_buzzer(PATINA_FOREVER);
        } else if (phase == PHASE_spinning) {
            spin(200);
        } else {
            patina_thread_sleep_until(now + PAUSE);
        }
        if (phase == PHASE_polling_fpu)
            touch_fpu();
    }
    patina_thread_sleep_until(over_at(phase));
    tell(name, count);
}

int main(void)
{
    must(patina_device_open(&buzzer, BUZZER));
    take_priority(RIVAL_PRIORITY);
    drive(PHASE_bare_device, true);
    drive(PHASE_device, false);
    interrupt_from_below();
    run_out();
    tell("sleepers", SLEEPERS);
    spend_once(PHASE_spent, 0);
    spend_once(PHASE_spent_with_sleepers, SLEEPERS);
    preempt_often(PHASE_spinning, "spinning_count");
    preempt_often(PHASE_polling, "polling_count");
    preempt_often(PHASE_polling_fpu, "polling_fpu_count");
    buzzer_prepare(buzzer.registers, BUZZER_SHORTEST_DELAY);
    preempt_often(PHASE_buzzing, "buzzing_count");
    preempt_often(PHASE_polling_barred, "polling_barred_count");
    return 0;
}
