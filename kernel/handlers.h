/* Where the kernel meets eBPF handlers. In a system without one, these are nothing. handlers/ has the rest.
 */
#ifndef KERNEL_HANDLER_HOOKS_H
#define KERNEL_HANDLER_HOOKS_H

#include "objects.h"

#ifdef WITH_HANDLERS
#define HAS_HANDLERS true
/* At boot, for each domain. True for the translator, which gets call_handlers(). */
bool handlers_adopt(struct domain *domain);
/* For an interrupt that has been taken in the ordinary way. Gives what the scheduler is to hear. */
uint32_t handlers_screen(uint32_t interrupt);
/* The scheduler has masked or unmasked a device's lines. */
void handlers_reset_lines(uint32_t first);
/* As an alarm is taken in the ordinary way. True if the timer has to go on, for a line that rests. */
bool handlers_keep_timer(void);
/* The alarm is also the handlers'. */
uint64_t handlers_cap_alarm(uint64_t ticks);
#else
#define HAS_HANDLERS false
static inline bool handlers_adopt(struct domain *) { return false; }
static inline uint32_t handlers_screen(uint32_t interrupt) { return interrupt; }
static inline void handlers_reset_lines(uint32_t) {}
static inline bool handlers_keep_timer(void) { return false; }
static inline uint64_t handlers_cap_alarm(uint64_t ticks) { return ticks; }
#endif

kernel_call call_handlers;

#endif
