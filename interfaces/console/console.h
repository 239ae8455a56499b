/* The console, as any component may call it. */
#ifndef CONSOLE_H
#define CONSOLE_H

#include <console/line.h>

#define CONSOLE_LINE_BYTES 124
/* In a line's length: -EAGAIN if there is no room for it. A second function would cost every system a slot.
 */
#define CONSOLE_NEVER_WAIT 0x80

/* One line, without its end. */
int console_print(const struct text *line);

#endif
