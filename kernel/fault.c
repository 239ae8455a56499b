/* Faults go to user level as an invocation: the faulting thread itself enters the handler, which
 * decides everything. The handler sees registers and return addresses, and no other memory. */
#include "platform.h"
#include <errno.h>

static struct domain *handler_domain;
static uintptr_t handler_entry;

bool is_fault_handler(const struct domain *domain) { return domain == handler_domain; }

void fault_appoint(struct domain *handler, uintptr_t entry)
{
    handler_domain = handler;
    handler_entry = entry;
}

static _Noreturn void enter_handler(struct frame *frame, enum fault_cause cause, uintptr_t address)
{
    struct frame *handler = handler_domain ? frame->thread->frames[handler_domain->number] : NULL;
    if (!handler || handler->caller)
        panic(frame->domain, cause, address, frame->pc);
    handler->caller = frame;
    handler->thread = frame->thread;
    handler->domain = handler_domain; /* Other managers may take turns on the frame. */
    handler->token = frame->domain->number;
    frame_prepare(handler, handler_entry);
    frame_registers(handler)[0] = cause;
    frame_registers(handler)[1] = address;
    frame_restore(handler);
}

void fault_raise(struct frame *frame, enum fault_cause cause, uintptr_t address)
{
    if (frame->domain->flags & DOMAIN_IS_VITAL)
        panic(frame->domain, cause, address, frame->pc);
    struct thread *thread = frame->thread;
    if (is_sealed(frame->domain))
        seal_before_trap(frame);
    if (frame->domain->state == DOMAIN_CLOSED) {
        cause = FAULT_CLOSED;
    } else if (frame == thread->home && thread->recalled) {
        cause = FAULT_RECALLED;
    } else if (barrer_of(frame->domain)) {
        cause = FAULT_BARRED;
        address = barrer_of(frame->domain)->id;
    } else if (HAS(SUSPENSION) && frame == thread->home && thread->home_pc) {
        cause = FAULT_CAME_HOME;
        frame->pc += thread->home_pc - RECALL_ADDRESS; /* It may have been rewound meanwhile. */
        thread->home_pc = 0;
    }
    if (is_sealed(frame->domain))
        seal_trap(frame, &cause, &address);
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

int call_nothing(const struct capability *, uint32_t *, struct frame *) { return -EPERM; }

int call_abort(const struct capability *, uint32_t *, struct frame *caller)
{
    frame_rewind(caller);
    fault_raise(caller, FAULT_ABORT, caller->pc);
}

static int read_register(struct frame *frame, uint32_t which, uint32_t *value)
{
    if (which == REGISTER_SP)
        *value = frame_stack_pointer(frame);
    else if (which < FRAME_REGISTER_COUNT)
        *value = frame_registers(frame)[which];
    else if (which == REGISTER_PC)
        *value = frame_pc(frame);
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

static int find_code(const struct frame *frame, uintptr_t address, uint32_t *value)
{
    uint32_t words[FAULT_SCAN_WORDS];
    size_t count = address % sizeof *words == 0 ? frame_read(frame, address, words) : 0;
    if (count == 0)
        return -EFAULT;
    for (size_t i = 0; i < count; i++) {
        if (space_has_code_at(frame->domain->own_space, words[i])) {
            *value = words[i];
            return (int)(i * sizeof *words);
        }
    }
    return -ENOENT;
}

int frame_inspect(struct frame *frame, uint32_t *word)
{
    if (word[1] >= FAULT_DEPTH_LIMIT)
        return -ESRCH;
    for (uint32_t depth = word[1]; frame && depth > 0; depth--)
        frame = frame->caller;
    if (!frame)
        return -ESRCH;
    if (is_sealed(frame->domain))
        return seal_inspect(frame, word);

    switch (word[0]) {
    case FAULT_REGISTER:
        return read_register(frame, word[2], &word[1]);
    case FAULT_FIND_CODE:
        return find_code(frame, word[2], &word[1]);
    default:
        return -EINVAL;
    }
}

int call_fault(const struct capability *, uint32_t *word, struct frame *handler)
{
    struct frame *frame = handler->caller;
    if (frame && (word[0] == FAULT_RETRY || word[0] == FAULT_RESUME)) {
        handler->caller = NULL;
        if (word[0] == FAULT_RETRY)
            frame_rewind(frame);
        else if (is_sealed(frame->domain))
            seal_resume(frame);
        frame_restore(frame);
    }
    return frame_inspect(frame, word);
}
