/* Where an interrupt goes. That is the scheduler, unless it has made an appointment for the device. */
#include "platform.h"
#include <errno.h>

HOT FLATTEN void interrupt_arrive(struct frame *frame)
{
    uint64_t now = timer_ticks();
    uint32_t running_level = frame_interrupt(frame);
    appointment_before_interrupt();
    uint32_t interrupt = handlers_screen(interrupt_take());
    if (interrupt == INTERRUPT_ALARM)
        scheduler.alarm = UINT64_MAX;
    else if (interrupt < INTERRUPT_ALARM)
        appointment_keep(interrupt, now, running_level);
    scheduler_enter(interrupt, now);
}

static uint32_t next_line(uint32_t line) { return HAS(LINES) ? kernel_plan.lines[line].next : 0; }

int call_interrupts(const struct capability *, uint32_t *word, struct frame *)
{
    if (!interrupt_is_device(word[1]))
        return -EINVAL;
    appointment_cancel(word[1]);
    if (HAS_HANDLERS && word[0] != INTERRUPT_CANCEL) {
        for (uint32_t line = word[1]; line; line = next_line(line))
            handlers_reset_line(line);
    }
    switch (word[0]) {
    case INTERRUPT_MASK:
        for (uint32_t line = word[1]; line; line = next_line(line))
            interrupt_mask(line);
        return 0;
    case INTERRUPT_UNMASK:
        for (uint32_t line = word[1]; line; line = next_line(line))
            interrupt_unmask(line);
        return 0;
    case INTERRUPT_SET_EDGE:
        if (HAS_RETYPING) /* Else the plan lists them. */
            interrupt_set_edge(word[1]);
        return 0;
    case INTERRUPT_CANCEL:
        return 0;
    default:
        return -EINVAL;
    }
}
