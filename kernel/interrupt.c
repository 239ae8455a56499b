/* Where an interrupt goes. That is the scheduler, unless it has made an appointment for the device.
 *
 * An appointment is the scheduler's decision, made ahead: this thread answers, if the running one is below
 * that level. The kernel then runs it at once, and holds the interrupt back. The scheduler gets it, with its
 * true time, before any later call or interrupt. So the scheduler never acts on a state that is out of date.
 */
#include "platform.h"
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

/* Returns unless the appointment applies. It is used up either way. */
static inline void keep_appointment(uint32_t interrupt, uint64_t now, uint32_t running_level)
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

static inline uint32_t suspend(struct frame *frame)
{
    struct thread *thread = frame->thread;
    uint32_t level = thread->level;
    thread->top = frame;
    thread->level = LEVEL_INTERRUPTED;
    return level;
}

static OUT_OF_LINE _Noreturn void deliver_answered(void)
{
    uint32_t interrupt = INTERRUPT_ANSWERED + scheduler.answered;
    scheduler.answered = 0;
    scheduler_enter(interrupt, scheduler.answered_at);
}

HOT FLATTEN void interrupt_arrive(struct frame *frame)
{
    uint64_t now = timer_ticks();
    uint32_t running_level = suspend(frame);
    if (UNLIKELY(scheduler.answered)) {
        interrupt_put_off();
        deliver_answered();
    }
    uint32_t interrupt = interrupt_take();
    if (interrupt == INTERRUPT_ALARM)
        scheduler.alarm = UINT64_MAX;
    else if (interrupt < INTERRUPT_ALARM)
        keep_appointment(interrupt, now, running_level);
    scheduler_enter(interrupt, now);
}

void interrupt_before_call(struct frame *caller)
{
    frame_rewind(caller);
    suspend(caller);
    deliver_answered();
}

int interrupt_appoint(struct thread *thread, const uint32_t *word)
{
    uint32_t interrupt = (uint16_t)word[1], level = word[1] >> APPOINTMENT_LEVEL_SHIFT;
    if (!interrupt_is_device(interrupt))
        return -EINVAL;
    *appointment_for(interrupt) = (struct appointment){thread, level, word[2], word[3], word[4], word[5]};
    return 0;
}

int call_interrupts(const struct capability *, uint32_t *word, struct frame *)
{
    if (!interrupt_is_device(word[1]))
        return -EINVAL;
    appointment_for(word[1])->level = 0;
    switch (word[0]) {
    case INTERRUPT_MASK:
        for (uint32_t line = word[1]; line; line = kernel_plan.lines[line].next)
            interrupt_mask(line);
        return 0;
    case INTERRUPT_UNMASK:
        for (uint32_t line = word[1]; line; line = kernel_plan.lines[line].next)
            interrupt_unmask(line);
        return 0;
    case INTERRUPT_SET_EDGE:
        interrupt_set_edge(word[1]);
        return 0;
    case INTERRUPT_CANCEL:
        return 0;
    default:
        return -EINVAL;
    }
}
