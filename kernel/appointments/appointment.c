/* Appointments, for systems in which a component drives a device that interrupts.
 *
 * An appointment is the scheduler's decision, made ahead: this thread answers, if the running one is below
 * that level. The kernel then runs it at once, and holds the interrupt back. The scheduler gets it, with its
 * true time, before any later call or interrupt. So the scheduler never acts on a state that is out of date.
 */
#include "../platform.h"
#include <errno.h>

static struct appointment *appointment_for(uint32_t interrupt)
{
    return &kernel_plan.appointments[kernel_plan.lines[interrupt].device];
}

/* Within a level the scheduler may rank threads by a time, and the appointed one by a lead on the present. */
static OUT_OF_LINE bool ranks_first(const struct appointment *appointment, uint64_t now)
{
    int64_t lead = scheduler_read(appointment->lead);
    return lead > 0 && clock_nanoseconds(&kernel_plan.clock, now) + (uint64_t)lead <
                           (uint64_t)scheduler_read(appointment->running_rank);
}

/* Brings the alarm forward to the end of the thread's budget or slice. False if it has no time left. */
static OUT_OF_LINE bool limit_time(const struct appointment *appointment, uint64_t now)
{
    int64_t budget = appointment->budget ? scheduler_read(appointment->budget) : INT64_MAX;
    int64_t slice = appointment->slice ? scheduler_read(appointment->slice) : INT64_MAX;
    int64_t left = budget < slice ? budget : slice;
    if (left > 0 && now + (uint64_t)left < scheduler.alarm)
        alarm_arm(now + (uint64_t)left);
    return left > 0;
}

/* It is used up whether it applies or not. */
void appointment_keep(uint32_t interrupt, uint64_t now, uint32_t running_level)
{
    struct appointment *appointment = appointment_for(interrupt);
    struct thread *thread = appointment->thread;
    uint32_t level = appointment->level;
    appointment->level = 0;
    if (level <= running_level &&
        !(level > 0 && level == running_level && appointment->lead && ranks_first(appointment, now)))
        return;
    if (thread->level == LEVEL_INTERRUPTED)
        return;
    if ((appointment->budget | appointment->slice) && !limit_time(appointment, now))
        return;
    scheduler.answered = interrupt;
    scheduler.answered_at = now;
    frame_registers(thread->top)[0] = frame_registers(thread->top)[1] = 0;
    frame_restore(thread->top);
}

int appointment_make(struct thread *thread, const uint32_t *word)
{
    uint32_t interrupt = (uint16_t)word[1], level = word[1] >> APPOINTMENT_LEVEL_SHIFT;
    if (!interrupt_is_device(interrupt))
        return -EINVAL;
    *appointment_for(interrupt) = (struct appointment){thread, level, word[2], word[3], word[4], word[5]};
    return 0;
}

void appointment_cancel(uint32_t interrupt) { appointment_for(interrupt)->level = 0; }

static OUT_OF_LINE _Noreturn void deliver_answered(void)
{
    uint32_t interrupt = INTERRUPT_ANSWERED + scheduler.answered;
    scheduler.answered = 0;
    scheduler_enter(interrupt, scheduler.answered_at);
}

void appointment_before_interrupt(void)
{
    if (UNLIKELY(scheduler.answered)) {
        interrupt_put_off();
        deliver_answered();
    }
}

void appointment_before_call(struct frame *caller)
{
    frame_rewind(caller);
    frame_interrupt(caller);
    deliver_answered();
}
