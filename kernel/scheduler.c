/* The scheduler's place in the kernel, and the clock and interrupts that it drives.
 *
 * The scheduler is a component without a thread. It has one frame, runs with interrupts masked, and
 * is entered afresh for each call and each interrupt. It leaves by dispatching a thread. */
#include "platform.h"
#include <errno.h>

struct scheduler scheduler;

int call_clock(const struct capability *, uint32_t *word, struct frame *)
{
    uint64_t now = clock_nanoseconds(&kernel_plan.clock, timer_ticks());
    word[1] = (uint32_t)(now >> 32);
    return (int)(uint32_t)now;
}

int call_interrupts(const struct capability *, uint32_t *word, struct frame *)
{
    if (!interrupt_is_device(word[1]))
        return -EINVAL;
    switch (word[0]) {
    case INTERRUPT_MASK:
        interrupt_mask(word[1]);
        return 0;
    case INTERRUPT_UNMASK:
        interrupt_unmask(word[1]);
        return 0;
    case INTERRUPT_SET_EDGE:
        interrupt_set_edge(word[1]);
        return 0;
    default:
        return -EINVAL;
    }
}
