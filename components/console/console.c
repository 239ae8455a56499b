/* The console. A printer fills the UART's FIFO itself. The console's one thread sends the rest, by
 * interrupt, at the priority of the most urgent component that has text waiting. */
#include "plan.h"
#include "sanitise.h"
#include <blockpoint/lock.h>
#include <console/console.h>
#include <console/reports.h>
#include <runtime/lifecycle.h>
#include <uart/cadence.h>

/* The longest name in brackets, or "patina: "; the text; the line's end. */
#define LINE_ROOM    (DOMAIN_NAME_BYTES + 2 + REPORT_BYTES + 2)
#define REPORT_BYTES 160
/* A fraction of the time that the FIFO lasts at 115200 baud. */
#define RETRY_DELAY PATINA_MS(2)

static patina_mutex_t console_lock;
static struct backlog backlog;
static uint32_t sender, sender_priority;

static struct uart *uart(void) { return (struct uart *)console_plan.uart; }

static void fill_fifo(void)
{
    bool more;
    do {
        while (!backlog_is_empty(&backlog) && uart_has_room(uart()))
            uart_put(uart(), backlog_take(&backlog));
        more = !backlog_is_empty(&backlog);
        uart_interrupt_when_drained(uart(), more);
    } while (more && uart_is_drained(uart()));

    if (more && sender && sender_priority != backlog.printers.top) {
        sender_priority = backlog.printers.top;
        sched_thread_configure(sender, sender_priority, 0, 0);
    }
}

static size_t append(char *line, size_t length, const char *text)
{
    while (*text)
        line[length++] = *text++;
    return length;
}

/* `line` has the prefix. */
static int print_line(struct printer *printer, char *line, size_t length, const char *text,
                      size_t text_length)
{
    length += sanitise(line + length, text, text_length);
    length = append(line, length, "\r\n");
    for (;;) {
        lock(&console_lock);
        bool added = backlog_add(&backlog, printer, line, length);
        fill_fifo();
        unlock(&console_lock);
        if (added)
            return 0;
        /* A thread that is being killed cannot sleep, and polls instead. */
        sched_thread_sleep(clock_now() + RETRY_DELAY);
    }
}

int console_print(const char *text, size_t length)
{
    struct printer *printer = &console_plan.printers[caller_domain()];
    char line[LINE_ROOM];
    if (length > CONSOLE_LINE_BYTES)
        return -EMSGSIZE;
    size_t prefix = append(line, append(line, append(line, 0, "["), printer->name), "] ");
    return print_line(printer, line, prefix, text, length);
}

int console_report(uint32_t domain, const char *text, size_t length)
{
    char line[LINE_ROOM];
    require(domain < console_plan.domain_count && length <= REPORT_BYTES);
    return print_line(&console_plan.printers[domain], line, 0, text, length);
}

static void put_patiently(char byte)
{
    while (!uart_has_room(uart())) {
    }
    uart_put(uart(), byte);
}

int console_finish(const char *text, size_t length)
{
    lock(&console_lock); /* for good */
    while (!backlog_is_empty(&backlog))
        put_patiently(backlog_take(&backlog));
    for (size_t i = 0; i < length; i++)
        put_patiently(text[i]);
    put_patiently('\r');
    put_patiently('\n');
    while (!uart_is_drained(uart())) {
    }
    return 0;
}

int patina_runtime_init(void)
{
    lock_init(&console_lock);
    return 0;
}

static __attribute__((used)) _Noreturn void send_backlog(void)
{
    WRITE_ONCE(sender, own_thread_id());
    for (;;) {
        lock(&console_lock);
        fill_fifo();
        unlock(&console_lock);
        require(sched_device_wait(console_plan.device, PATINA_FOREVER) == 0);
    }
}

ENTRY(patina_runtime_thread_entry, PROLOGUE_MANAGER, send_backlog)
