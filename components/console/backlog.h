/* Lines that wait for the UART. Each component has a buffer of its own, the most urgent component's
 * lines go first, and a line that has been begun is finished. The caller has the lock. */
#ifndef CONSOLE_BACKLOG_H
#define CONSOLE_BACKLOG_H

#include <queue/queue.h>
#include <stdbool.h>

#define PRINTER_BYTES 2048u

struct printer {
    const char *name;
    uint32_t priority;
    struct link link; /* in the backlog while it has bytes */
    uint32_t read, written;
    char *bytes;
};

struct backlog {
    struct queue printers;
    struct printer *mid_line;
};

static inline bool backlog_is_empty(const struct backlog *backlog)
{
    return !queue_first(&backlog->printers);
}

/* `line` ends with '\n'. False if the printer's buffer has no room for it. */
static inline bool backlog_add(struct backlog *backlog, struct printer *printer, const char *line,
                               size_t length)
{
    if (length > PRINTER_BYTES - (printer->written - printer->read))
        return false;
    if (printer->written == printer->read)
        queue_append(&backlog->printers, &printer->link, printer->priority);
    for (size_t i = 0; i < length; i++)
        printer->bytes[printer->written++ % PRINTER_BYTES] = line[i];
    return true;
}

/* It is not empty. */
static inline char backlog_take(struct backlog *backlog)
{
    struct printer *printer = backlog->mid_line;
    if (!printer)
        printer = backlog->mid_line = CONTAINER_OF(queue_first(&backlog->printers), struct printer, link);
    char byte = printer->bytes[printer->read++ % PRINTER_BYTES];
    if (byte == '\n') {
        backlog->mid_line = NULL;
        queue_remove(&backlog->printers, &printer->link, printer->priority);
        if (printer->written != printer->read)
            queue_append(&backlog->printers, &printer->link, printer->priority);
    }
    return byte;
}

#endif
