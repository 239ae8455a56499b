/* Which lines have a handler, and with what code. */
#include "handler.h"
#include <errno.h>
#include <kernel/handlers.h>
#include <patina/bpf.h>
#include <string.h>

bool handlers_adopt(struct domain *domain)
{
    for (uint32_t i = 0; i < kernel_handlers_plan.count; i++) {
        const struct handler_plan *plan = &kernel_handlers_plan.plans[i];
        if (plan->owner == domain->number)
            kernel_handlers_plan.handlers[i] =
                (struct handler){.interval = plan->interval, .owner = domain, .plan = plan};
    }
    return domain->number == kernel_handlers_plan.translator;
}

static void set_attached(struct handler *handler, bool is_attached)
{
    if (handler->was_refused)
        handler->next_run = 0;
    handler->was_refused = false;
    handler->is_attached = is_attached;
    for (uint32_t line = handler->plan->first_line; line; line = kernel_plan.lines[line].next)
        handlers_by_line[line] = is_attached ? handler : NULL;
}

void handlers_reset_lines(uint32_t first)
{
    struct handler *handler = kernel_handlers_plan.by_device[kernel_plan.lines[first].device];
    if (!handler)
        return;
    struct handler *attached = handler->is_attached ? handler : NULL;
    bool *is_resting = kernel_handlers_plan.is_resting;
    const struct line *lines = kernel_plan.lines;
    for (uint32_t line = first; line; line = lines[line].next) {
        is_resting[line] = false;
        handlers_by_line[line] = attached;
    }
}

/* As for a late abort: the owner runs no further instruction, and the scheduler tells its keeper. */
static uint32_t blame_owner(struct handler *handler)
{
    set_attached(handler, false);
    if (handler->owner->state == DOMAIN_CLOSED)
        return INTERRUPT_NONE;
    handler->owner->space = space_empty();
    return INTERRUPT_BUS_ERROR + handler->owner->number;
}

static OUT_OF_LINE uint32_t screen_line(struct handler *handler, uint32_t line)
{
    if (handler->was_refused)
        return blame_owner(handler);
    /* It has overtaken the one that entry.S saw. */
    interrupt_repeat(line);
    interrupt_unmask(line);
    return INTERRUPT_NONE;
}

uint32_t handlers_screen(uint32_t interrupt)
{
    if (interrupt < INTERRUPT_ALARM)
        return UNLIKELY(handlers_by_line[interrupt]) ? screen_line(handlers_by_line[interrupt], interrupt)
                                                     : interrupt;
    if (interrupt == INTERRUPT_ALARM)
        alarm_was_taken();
    return interrupt;
}

int call_handlers(const struct capability *, uint32_t *word, struct frame *)
{
    struct handler *handler = &kernel_handlers_plan.handlers[word[0] >> HANDLER_INDEX_SHIFT];
    if (!handler->plan)
        return -EINVAL;
    uint32_t *spare = handler->plan->banks + !handler->runs_second_bank * handler->plan->bank_words;
    switch ((uint8_t)word[0]) {
    case HANDLER_WRITE:
        code_was_written(memcpy((char *)spare + word[1], &word[2], HANDLER_WRITE_BYTES), HANDLER_WRITE_BYTES);
        return 0;
    case HANDLER_ATTACH:
        code_is_complete();
        memset((void *)word[2], 0, PATINA_HANDLER_STATE_SIZE);
        handler->call = (struct handler_call){word[1], word[2], word[3], (uintptr_t)spare | 1};
        handler->runs_second_bank ^= true;
        set_attached(handler, true);
        return 0;
    case HANDLER_DETACH:
        set_attached(handler, false);
        return 0;
    default:
        return -EINVAL;
    }
}
