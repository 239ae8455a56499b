/* What handlers need of the CPU. */
#include "../mmu.h"
#include "handlers/handler.h"
#include <chip.h>

uint32_t alarm_line(void) { return CHIP_ALARM_IRQ; }
void code_was_written(const void *start, size_t bytes) { mmu_clean(start, bytes); }

/* The chip has silenced the timer, since its alarm is an edge. */
void alarm_was_taken(void)
{
    if (handlers_keep_timer())
        alarm_arm(UINT64_MAX);
}

void code_is_complete(void) { mmu_forget_code(); }
