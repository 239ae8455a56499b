/* Sends a record of each kernel entry to the host by semihosting, which takes one instruction in QEMU.
 * Nothing is buffered, so a system that hangs or is stopped loses none. */
#include "handlers/handler.h"
#include "tracing.h"
#include <kernel/trace.h>

enum { HOST_OPEN = 0x01, HOST_WRITE = 0x05, HOST_COMMAND_LINE = 0x15, HOST_MODE_WRITE = 5 };

/* composer/patina_rtos/trace/records.py reads this. */
struct record {
    uint64_t ticks;
    uint32_t kind;
    uint32_t thread, domain; /* what has run since the record before */
    uint32_t word[2];        /* of a call: the slot, and the server's entry if it is an invocation */
    uint32_t reserved;
};

static struct record record;
static uintptr_t write_request[] = {0, (uintptr_t)&record, sizeof record};
/* Set while `record` holds an exception of this frame, which has not been sent. */
static const struct frame *excepted;

static inline uintptr_t host_call(uint32_t operation, uintptr_t *request)
{
    register uintptr_t r0 __asm__("r0") = operation;
    register uintptr_t *r1 __asm__("r1") = request;
    __asm__ volatile(SEMIHOSTING_TRAP : "+r"(r0) : "r"(r1) : "memory");
    return r0;
}

/* The command line is the name of the file: /dev/fd/N. */
static __attribute__((noinline)) void open_trace(void)
{
    char name[24];
    uintptr_t line[] = {(uintptr_t)name, sizeof name};
    host_call(HOST_COMMAND_LINE, line);
    write_request[0] = host_call(HOST_OPEN, (uintptr_t[]){(uintptr_t)name, HOST_MODE_WRITE, line[1]});
}

static inline void send_record(void)
{
    if (!write_request[0])
        open_trace();
    host_call(HOST_WRITE, write_request);
}

/* False for a call that comes straight back: a thread that polls the clock must not flood the trace. */
static bool describe_call(const struct frame *frame, uint32_t slot, const uint32_t *argument)
{
    if (slot == SLOT_RETURN) {
        record.kind = TRACE_RETURN;
        return frame != scheduler.frame; /* SLOT_TICKS */
    }
    if (slot == SLOT_DISPATCH && frame == scheduler.frame)
        slot = argument[2];
    if (slot == SLOT_TRACE && argument[0] >= TRACE_START) {
        record.kind = argument[0];
        record.word[0] = argument[1];
        record.word[1] = argument[2];
        return true;
    }
    if (slot >= frame->domain->slot_count || slot == SLOT_PREEMPTION_POINT || slot == SLOT_ALARM)
        return false;
    const struct capability *capability = capability_of(&frame->domain->slots[slot]);
    record.word[0] = slot;
    record.word[1] = capability->entry;
    return capability->path != path_call || slot == SLOT_ABORT || slot == SLOT_FAULT;
}

void trace_entry(const struct frame *frame, uint32_t slot, uint32_t reason, const uint32_t *argument);

void trace_entry(const struct frame *frame, uint32_t slot, uint32_t reason, const uint32_t *argument)
{
    /* If the same frame went on, its exception only filled a region or handed it the FPU. */
    if (excepted) {
        if (excepted != frame)
            send_record();
        excepted = NULL;
    }
    record.kind = reason;
    if (reason == TRACE_CALL && !describe_call(frame, slot, argument))
        return;
    record.thread = frame->thread->id;
    record.domain = frame->domain->number;
    record.ticks = timer_ticks();
    if (reason == TRACE_EXCEPTION)
        excepted = frame;
    else
        send_record();
}

#ifdef WITH_HANDLERS
// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
__typeof__(handler_take) __real_handler_take, __wrap_handler_take;

/* The record is still that of the interrupt. */
enum handler_taking __wrap_handler_take(struct handler *handler, uint32_t line)
{
    enum handler_taking taking = __real_handler_take(handler, line);
    record.kind = TRACE_HANDLER;
    record.word[0] = line;
    record.word[1] = taking;
    record.ticks = timer_ticks();
    send_record();
    return taking;
}
// NOLINTEND(bugprone-reserved-identifier)
#endif
