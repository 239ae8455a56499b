/* The console, as procmgr may call it. */
#ifndef CONSOLE_REPORTS_H
#define CONSOLE_REPORTS_H

#include <console/line.h>

/* One of the system's own lines. It waits in the buffer of the component that it is about. */
int console_report(uint32_t domain, const struct text *line);
/* Sends all that is buffered and then this line, after which nothing is sent. */
int console_finish(const struct text *line);

#endif
