/* The console. A printer fills the UART's FIFO itself. The console's one thread sends the rest, by
 * interrupt, at the priority of the most urgent component that has text waiting. */
#include "plan.h"
#include "sanitise.h"
#include <blockpoint/lock.h>
#include <console/console.h>
#include <console/reports.h>
#include <component/lifecycle.h>
#include <console_uart.h>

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

/* `line` is the stub's copy, and so may be cleaned where it is. */
static int print_line(struct printer *printer, const char *prefix, const struct text *line)
{
    size_t length = sanitise((char *)line->bytes, line->bytes, line->length);
    for (;;) {
        lock(&console_lock);
        bool added = backlog_add(&backlog, printer, prefix, line->bytes, length);
        fill_fifo();
        unlock(&console_lock);
        if (added)
            return 0;
        /* A thread that is being killed cannot sleep, and polls instead. */
        sched_thread_sleep(clock_now() + RETRY_DELAY);
    }
}

int console_print(const struct text *line)
{
    struct printer *printer = console_plan.printers[caller_domain()];
    return line->length > CONSOLE_LINE_BYTES ? -EMSGSIZE : print_line(printer, printer->prefix, line);
}

int console_report(uint32_t domain, const struct text *line)
{
    require(domain < console_plan.domain_count && line->length <= sizeof line->bytes);
    return print_line(console_plan.printers[domain], "", line);
}

static void put_patiently(char byte)
{
    while (!uart_has_room(uart())) {
    }
    uart_put(uart(), byte);
}

int console_finish(const struct text *line)
{
    lock(&console_lock); /* for good */
    while (!backlog_is_empty(&backlog))
        put_patiently(backlog_take(&backlog));
    for (size_t i = 0; i < line->length; i++)
        put_patiently(line->bytes[i]);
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
        uart_is_drained(uart()); /* A read, so that the line has dropped before the wait unmasks it. */
        unlock(&console_lock);
        require(sched_device_wait(console_plan.device, PATINA_FOREVER) == 0);
    }
}

ENTRY(patina_runtime_thread_entry, PROLOGUE_MANAGER, send_backlog)
