/* The two ways in which the machine stops. */
#include "platform.h"
#include "resets.h"
#include <console_uart.h>
#include <patina/thread.h>
#include <text/text.h>

int call_power(const struct capability *, uint32_t *word, struct frame *)
{
#ifdef WITH_RESETS
    if (word[0] != POWER_OFF)
        return resets_call(word);
#endif
    kernel_plan.power_off((int)word[1]);
    return 0;
}

static void panic_put(char byte)
{
    struct uart *uart = (struct uart *)kernel_plan.console;
    while (!uart_has_room(uart)) {
    }
    uart_put(uart, byte);
    resets_go_on_with_panic();
}

static void put_line(struct text *line)
{
    text_add(line, "\r\n");
    for (size_t i = 0; i < line->length; i++)
        panic_put(line->bytes[i]);
    line->length = 0;
}

/* Another domain's fault comes here only through a mistake of the kernel's. */
static bool is_vital(const struct domain *domain) { return domain && (domain->flags & DOMAIN_IS_VITAL); }

void panic(const struct domain *domain, enum fault_cause cause, uintptr_t address, uintptr_t pc)
{
    resets_begin_panic();
    const char *where = is_vital(domain) ? kernel_plan.vital_names[domain->number] : "kernel";
    struct text line = {0};
    put_line(&line); /* The console may have been in the middle of one. */

    text_add(&line, "patina: fault in ");
    text_add(&line, where);
    text_add(&line, ": ");
    text_add(&line, fault_cause_text(cause));
    text_add_hex(&line, address);
    resets_keep_line(&line);
    put_line(&line);

    text_add(&line, "patina:   trace ");
    text_add(&line, where);
    text_add(&line, " at ");
    text_add_hex(&line, pc);
    resets_keep_line(&line);
    put_line(&line);

    text_add(&line, "patina:   the system cannot go on without this part");
    put_line(&line);
    resets_end_panic(is_vital(domain) ? where : "");

    text_add(&line, TEXT_SYSTEM_ENDED);
    text_add_decimal(&line, PATINA_STATUS_FAULTED);
    put_line(&line);
    kernel_plan.power_off(PATINA_STATUS_FAULTED);
    __builtin_unreachable();
}
