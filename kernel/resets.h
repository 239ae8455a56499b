/* What the kernel does for a system that can reboot. In any other it is nothing. */
#ifndef KERNEL_RESET_HOOKS_H
#define KERNEL_RESET_HOOKS_H

#include <console/line.h>

#ifdef WITH_RESETS
void resets_set_up(void);
int resets_call(uint32_t *word);
/* If it is the chip's watchdog that has raised the exception, this does not return. */
void resets_begin_panic(void);
/* After each byte: the report takes longer to send than a short watchdog allows. */
void resets_go_on_with_panic(void);
void resets_keep_line(const struct text *line);
/* With on_halt = "reboot", this does not return. */
void resets_end_panic(const char *name);
#else
static inline void resets_set_up(void) {}
static inline void resets_begin_panic(void) {}
static inline void resets_go_on_with_panic(void) {}
static inline void resets_keep_line(const struct text *) {}
static inline void resets_end_panic(const char *) {}
#endif

#endif
