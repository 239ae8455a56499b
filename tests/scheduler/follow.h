/* Brings the model up to date after each of the scheduler's steps. */
#ifndef FOLLOW_H
#define FOLLOW_H

#include "control_calls.h"
#include "payers.h"
#include "source_calls.h"
#include "structures.h"

static struct point *fired_device; /* The model has yet to follow its interrupt. */
static bool is_postponed[DEVICES];

static void follow_thread(struct model_thread *thread)
{
    const struct thread *actual = real_of(thread);
    if (was_woken(thread))
        follow_late_wake_up(thread);
    /* Choice: a holder that gives way lets them go, and they meet the bars again if there are any. */
    if (thread->holds_back && !actual->holds_back)
        let_held_back_threads_go(thread);
    if (thread->is_arriving && actual->state == THREAD_READY)
        follow_arrival(thread);
    CHECK(lives(thread) ? actual->state == thread->state || thread->is_arriving : !thread_is_alive(actual));
    follow_throttling(thread);
}

static uint32_t device_of_line(uint32_t interrupt) { return (interrupt - FIRST_INTERRUPT) % DEVICES; }

static bool is_still_postponed(uint32_t device)
{
    uint32_t interrupt = real->postponed_interrupt;
    while (interrupt && device_of_line(interrupt) != device)
        interrupt = real_firing_points[FIRST_DEVICE + device_of_line(interrupt)].source.postponed_before;
    return interrupt;
}

/* Choice: an interrupt that meets a waiter on the move takes effect a few steps later, before any thread
 * runs. */
static void follow_postponed_interrupts(void)
{
    for (uint32_t device = 0; device < DEVICES; device++) {
        if (!is_postponed[device])
            continue;
        causes |= payers_of_interrupt(&firing_points[FIRST_DEVICE + device]);
        is_postponed[device] = is_still_postponed(device);
        if (!is_postponed[device])
            model_device_interrupt(&firing_points[FIRST_DEVICE + device]);
    }
}

/* The scheduler has finished a step. The model follows it, and all that holds between steps is checked. */
static void follow_step(void)
{
    follow_meter();
    if (fired_device)
        model_device_interrupt(fired_device);
    fired_device = NULL;
    follow_postponed_interrupts();
    EACH (thread, threads)
        follow_thread(thread);
    follow_turns();
    check_payer_of_step();
    check_structures();
    seen.unsettled = real->mover ? LEVELS : real->chores.top;
}

#endif
