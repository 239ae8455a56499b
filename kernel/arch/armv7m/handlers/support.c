/* What handlers need of the CPU. Its NVIC forgets an interrupt as that is entered, and it has no cache. */
#include "../registers.h"
#include "handlers/handler.h"
#include <chip.h>

uint32_t alarm_line(void) { return FIRST_INTERRUPT + CHIP_ALARM_IRQ; }
void alarm_was_taken(void) {} /* interrupt_take() has asked handlers_keep_timer(). */
void interrupt_forget(uint32_t) {}
void interrupt_repeat(uint32_t) { interrupt_put_off(); }
void code_was_written(const void *, size_t) {}
void code_is_complete(void) { barrier(); }
