/* The console's calls, and its thread. */
#include "sanitise.h"
#include "sender.h"
#include <blockpoint/device.h>
#include <console/console.h>
#include <console/reports.h>
#include <component/lifecycle.h>

/* `bytes` are the stub's copy, and so may be cleaned where they are. */
static int print_line(struct printer *printer, const char *prefix, char *bytes, size_t length, bool waits)
{
    length = sanitise(bytes, bytes, length);
    for (;;) {
        lock(&console_lock);
        bool added = backlog_add(&backlog, printer, prefix, bytes, length);
        if (added && waits)
            input_sees_line(printer);
        fill_fifo();
        unlock(&console_lock);
        if (added || !waits)
            return added ? 0 : -EAGAIN;
        /* A thread that is being killed cannot sleep, and polls instead. */
        sched_thread_sleep(clock_now() + RETRY_DELAY);
    }
}

int console_print(const struct text *line)
{
    struct printer *printer = console_plan.printers[caller_domain()];
    size_t length = line->length & ~CONSOLE_NEVER_WAIT;
    if (length > CONSOLE_LINE_BYTES)
        return -EMSGSIZE;
    return print_line(printer, printer->prefix, (char *)line->bytes, length, length == line->length);
}

int console_report(uint32_t domain, const struct text *line)
{
    require(domain < console_plan.domain_count && line->length <= sizeof line->bytes);
    return print_line(console_plan.printers[domain], "", (char *)line->bytes, line->length, true);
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
    input_end();
    while (has_output())
        put_patiently(take_output());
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
    input_start();
    return 0;
}

static __attribute__((used)) _Noreturn void send_backlog(void)
{
    WRITE_ONCE(sender, own_thread_id());
    for (;;) {
        lock(&console_lock);
        input_serve();
        fill_fifo();
        uart_is_drained(uart()); /* A read, so that the line has dropped before the wait unmasks it. */
        unlock(&console_lock);
        require(device_wait(console_plan.device, PATINA_FOREVER) == 0);
    }
}

ENTRY(patina_runtime_thread_entry, PROLOGUE_MANAGER, send_backlog)
