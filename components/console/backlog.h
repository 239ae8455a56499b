/* Lines that wait for the UART. Each component has a buffer of its own, the most urgent component's
 * lines go first, and a line that has been begun is finished. The caller has the lock. */
#ifndef CONSOLE_BACKLOG_H
#define CONSOLE_BACKLOG_H

#include <profile.h>
#include <queue/queue.h>
#include <stdbool.h>

struct printer {
    const char *prefix; /* of the component's own lines */
    char *bytes;
    struct link link; /* in the backlog while it has bytes */
    uint32_t priority;
    uint16_t first, count;
};

struct backlog {
    struct queue printers;
    struct printer *mid_line;
};

static inline bool backlog_is_empty(const struct backlog *backlog)
{
    return !backlog->mid_line && !queue_first(&backlog->printers); /* The first test is the quicker. */
}

static inline size_t length_of(const char *text)
{
    size_t length = 0;
    while (READ_ONCE(text[length])) /* The compiler would call strlen, which there is not. */
        length++;
    return length;
}

static inline void printer_put(struct printer *printer, const char *bytes, size_t length)
{
    size_t end = printer->first + printer->count;
    for (size_t i = 0; i < length; i++)
        printer->bytes[(end + i) % PRINTER_BYTES] = bytes[i];
    printer->count += (uint16_t)length;
}

/* Adds the line's end itself. False if the printer's buffer has no room. */
static inline bool backlog_add(struct backlog *backlog, struct printer *printer, const char *prefix,
                               const char *text, size_t length)
{
    size_t prefix_length = length_of(prefix);
    if (prefix_length + length + 2 > PRINTER_BYTES - printer->count)
        return false;
    if (printer->count == 0)
        queue_append(&backlog->printers, &printer->link, printer->priority);
    printer_put(printer, prefix, prefix_length);
    printer_put(printer, text, length);
    printer_put(printer, "\r\n", 2);
    return true;
}

/* It is not empty. */
static inline char backlog_take(struct backlog *backlog)
{
    struct printer *printer = backlog->mid_line;
    if (!printer)
        printer = backlog->mid_line = CONTAINER_OF(queue_first(&backlog->printers), struct printer, link);
    char byte = printer->bytes[printer->first];
    printer->first = (printer->first + 1) % PRINTER_BYTES;
    printer->count--;
    if (byte == '\n') {
        backlog->mid_line = NULL;
        queue_remove(&backlog->printers, &printer->link, printer->priority);
        if (printer->count > 0)
            queue_append(&backlog->printers, &printer->link, printer->priority);
    }
    return byte;
}

#endif
