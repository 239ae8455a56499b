/* The console, as any component may call it. */
#ifndef CONSOLE_H
#define CONSOLE_H

#include <console/line.h>

#define CONSOLE_LINE_BYTES 124

/* One line, without its end. */
int console_print(const struct text *line);

#endif
