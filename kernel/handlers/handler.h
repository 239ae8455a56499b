/* Handlers: native code from the translator, which answers an interrupt before any state is saved. Nothing
 * here changes what the scheduler knows, so the interrupted code just goes on. */
#ifndef KERNEL_HANDLERS_HANDLER_H
#define KERNEL_HANDLERS_HANDLER_H

#include "../platform.h"
#include <bpf/bpf.h>

/* Beside a program's own: what entry.S and handler_take() save, and a trace's record. */
#define HANDLER_STACK_BYTES (BPF_NATIVE_STACK_BYTES + 144)

/* handler_run() loads it at once. */
struct handler_call {
    uintptr_t registers, state, other, code;
};

struct handler {
    struct handler_call call;
    uint64_t next_run; /* the earliest, in ticks */
    uint32_t interval;
    bool is_attached, runs_second_bank, was_refused;
    bool is_resting; /* any of its lines may be */
    struct domain *owner;
    const struct handler_plan *plan;
};

struct handler_plan {
    uint32_t owner, first_line, interval;
    uint32_t *banks; /* two, one after the other */
    uint32_t bank_words;
};

/* With an MMU: a MiB that the kernel maps for the handlers. */
struct handler_window {
    uintptr_t address, physical;
    bool is_device;
};

extern const struct handlers_plan {
    const struct handler_plan *plans;
    struct handler *handlers;
    uint32_t count, translator;
    struct handler *const *by_device; /* as in `struct line`; null for one without */
    bool *is_resting; /* by line: it came too soon, and is masked until its handler's `next_run` */
    const void *code; /* all banks; whole pages with an MMU */
    uint32_t code_bytes;
    const struct handler_window *windows;
    uint32_t window_count;
} kernel_handlers_plan;

/* entry.S looks here first. A line without an entry goes the ordinary way. */
extern struct handler *handlers_by_line[];
/* When the first rest ends. */
extern uint64_t handlers_due;
extern uint64_t handler_stack[HANDLER_STACK_BYTES / sizeof(uint64_t)];

/* For entry.S, and in this order for the trace. */
enum handler_taking { NOT_TAKEN, HANDLER_HAS_RUN, HANDLER_IS_PUT_OFF };
enum handler_taking handler_take(struct handler *handler, uint32_t line);

/* ---- From the CPU's handlers/ ---- */

/* Gives the program's result. If a device refuses an access, it sets handler_was_refused and gives 1. */
int handler_run(const struct handler_call *call);
extern bool handler_was_refused;
uint32_t alarm_line(void);
/* After interrupt_take(), the timer must still ring at `handlers_due`. */
void alarm_was_taken(void);
void code_was_written(const void *start, size_t bytes);
void code_is_complete(void);

#endif
