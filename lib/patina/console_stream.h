/* What joins the console's stream to its input, which only the component with `stdin` links. */
#ifndef PATINA_CONSOLE_STREAM_H
#define PATINA_CONSOLE_STREAM_H

#include <console/line.h>
#include <stdio.h>

/* What the thread has printed since its last line end. */
extern _Thread_local struct text patina_runtime_line;

int patina_runtime_put_byte(char byte, FILE *stream);
int patina_runtime_get_byte(FILE *stream);
int patina_runtime_flush(FILE *stream) __attribute__((weak));

#endif
