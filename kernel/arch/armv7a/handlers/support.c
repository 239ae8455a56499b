/* What handlers need of the CPU. */
#include "../mmu.h"
#include "../registers.h"
#include "handlers/handler.h"
#include <chip.h>

uint32_t alarm_line(void) { return CHIP_ALARM_IRQ; }
void code_was_written(const void *start, size_t bytes) { mmu_clean(start, bytes); }

void code_is_complete(void)
{
    WRITE_REGISTER(ICIALLU, 0);
    WRITE_REGISTER(BPIALL, 0);
    data_barrier();
    instruction_barrier();
}
