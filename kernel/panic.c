/* The two ways in which the machine stops. */
#include "platform.h"
#include <console_uart.h>
#include <patina/thread.h>
#include <text/text.h>

int call_power(const struct capability *, uint32_t *word, struct frame *)
{
    kernel_plan.power_off((int)word[0]);
    return 0;
}

static void panic_put(char byte)
{
    struct uart *uart = (struct uart *)kernel_plan.console;
    while (!uart_has_room(uart)) {
    }
    uart_put(uart, byte);
}

static void put_line(struct text *line)
{
    text_add(line, "\r\n");
    for (size_t i = 0; i < line->length; i++)
        panic_put(line->bytes[i]);
    line->length = 0;
}

static const char *name_of(const struct domain *domain)
{
    /* Another domain's fault comes here only through a mistake of the kernel's. */
    return domain && (domain->flags & DOMAIN_IS_VITAL) ? kernel_plan.vital_names[domain->number] : "kernel";
}

void panic(const struct domain *domain, enum fault_cause cause, uintptr_t address, uintptr_t pc)
{
    const char *where = name_of(domain);
    struct text line = {0};
    put_line(&line); /* The console may have been in the middle of one. */

    text_add(&line, "patina: fault in ");
    text_add(&line, where);
    text_add(&line, ": ");
    text_add(&line, fault_cause_text(cause));
    text_add_hex(&line, address);
    put_line(&line);

    text_add(&line, "patina:   trace ");
    text_add(&line, where);
    text_add(&line, " at ");
    text_add_hex(&line, pc);
    put_line(&line);

    text_add(&line, "patina:   the system cannot go on without this part");
    put_line(&line);

    text_add(&line, TEXT_SYSTEM_ENDED);
    text_add_decimal(&line, PATINA_STATUS_FAULTED);
    put_line(&line);
    kernel_plan.power_off(PATINA_STATUS_FAULTED);
    __builtin_unreachable();
}
