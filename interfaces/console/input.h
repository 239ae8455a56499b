/* The console, as the component with `stdin` may call it. */
#ifndef CONSOLE_INPUT_H
#define CONSOLE_INPUT_H

#include <console/line.h>
#include <patina.h>

/* As much as comes back in registers. */
struct console_bytes {
    _Alignas(4) char each[12];
};

/* Waits for at least one byte, and gives their count. */
int console_read(uint32_t most, uint64_t deadline, PATINA_OUT struct console_bytes *bytes);
/* Shows an unfinished line, until the caller's thread prints a finished one. */
int console_show_prompt(const struct text *text, uint32_t cursor);
int console_hide_prompt(void);

#endif
