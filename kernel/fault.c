/* Faults go to user level as an invocation: the faulting thread itself enters the handler, which
 * decides everything. The handler sees registers and return addresses, and no other memory. */
#include "platform.h"
#include <errno.h>

static struct domain *handler_domain;
static uintptr_t handler_entry;

void fault_appoint(struct domain *handler, uintptr_t entry)
{
    handler_domain = handler;
    handler_entry = entry;
}

static _Noreturn void enter_handler(struct frame *frame, enum fault_cause cause, uintptr_t address)
{
    struct frame *handler = handler_domain ? frame->thread->frames[handler_domain->number] : NULL;
    if (!handler || handler->caller)
        panic(frame->domain->name, cause, address, frame->pc);
    handler->caller = frame;
    handler->token = frame->domain->number;
    frame_prepare(handler, handler_entry);
    frame_registers(handler)[0] = cause;
    frame_registers(handler)[1] = address;
    frame_restore(handler);
}

void fault_raise(struct frame *frame, enum fault_cause cause, uintptr_t address)
{
    if (frame->domain->flags & DOMAIN_IS_VITAL)
        panic(frame->domain->name, cause, address, frame->pc);
    if (frame->domain->state == DOMAIN_CLOSED)
        cause = FAULT_CLOSED;
    else if (frame->thread->recalled && frame == frame->thread->home)
        cause = FAULT_RECALLED;
    enter_handler(frame, cause, address);
}

/* An invocation found no frame: the server is gated, or this thread was given no stack in it. */
void fault_at_gate(struct frame *frame, const struct domain *server)
{
    if (frame->thread->frames[server->number])
        enter_handler(frame, FAULT_GATE, server->number);
    frame_registers(frame)[0] = (uint32_t)-EPERM;
    frame_restore(frame);
}

int call_abort(const struct capability *, uint32_t *, struct frame *caller)
{
    frame_rewind(caller);
    fault_raise(caller, FAULT_ABORT, caller->pc);
}

static int read_register(struct frame *frame, uint32_t which, uint32_t *value)
{
    if (which < FRAME_REGISTER_COUNT)
        *value = frame_registers(frame)[which];
    else if (which == REGISTER_PC)
        *value = frame->pc;
    else if (which == REGISTER_STATUS)
        *value = frame->status;
    else if (which == REGISTER_STACK_TOP)
        *value = frame->stack;
    else if (which == REGISTER_DOMAIN)
        *value = frame->domain->number;
    else
        return -EINVAL;
    return 0;
}

static int find_code(const struct frame *frame, const struct frame *handler, uintptr_t address,
                     uint32_t *value)
{
    struct space space = frame->domain->own_space;
    if (address % sizeof(uint32_t) != 0 || !space_access(space, address))
        return -EFAULT;

    /* Words past the end of the page count as zeros. */
    uint32_t words[FAULT_SCAN_WORDS];
    size_t count = (PAGE_SIZE - address % PAGE_SIZE) / sizeof *words;
    count = count < FAULT_SCAN_WORDS ? count : FAULT_SCAN_WORDS;
    space_read(space, handler->domain->space, address, words, count);
    for (size_t i = 0; i < count; i++) {
        if (space_access(space, words[i]) & ACCESS_EXECUTE) {
            *value = words[i];
            return (int)(i * sizeof *words);
        }
    }
    return -ENOENT;
}

int call_fault(const struct capability *, uint32_t *word, struct frame *handler)
{
    struct frame *frame = handler->caller;
    if (frame && word[0] == FAULT_RETRY) {
        handler->caller = NULL;
        frame_rewind(frame);
        frame_restore(frame);
    }
    if (word[1] >= FAULT_DEPTH_LIMIT)
        return -ESRCH;
    for (uint32_t depth = word[1]; frame && depth > 0; depth--)
        frame = frame->caller;
    if (!frame)
        return -ESRCH;

    switch (word[0]) {
    case FAULT_REGISTER:
        return read_register(frame, word[2], &word[1]);
    case FAULT_FIND_CODE:
        return find_code(frame, handler, word[2], &word[1]);
    default:
        return -EINVAL;
    }
}
