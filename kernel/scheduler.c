/* The scheduler's place in the kernel, and the clock.
 *
 * The scheduler is a component without a thread. It has one frame, runs with interrupts masked, and
 * is entered afresh for each call and each interrupt. It leaves by dispatching a thread. */
#include "platform.h"

struct scheduler scheduler;

void scheduler_install(struct frame *frame, uintptr_t interrupt_entry)
{
    frame->thread->level = LEVEL_INTERRUPTED; /* So only its idling is ever preempted. */
    scheduler.access = space_first_word(frame->domain->own_space);
    scheduler.frame = frame;
    scheduler.interrupt_entry = interrupt_entry;
    scheduler.domain = frame->domain;
    scheduler.alarm = UINT64_MAX;
}

HOT int call_clock(const struct capability *, uint32_t *word, struct frame *)
{
    uint64_t now = clock_nanoseconds(&kernel_plan.clock, timer_ticks());
    word[1] = (uint32_t)(now >> 32);
    return (int)(uint32_t)now;
}
