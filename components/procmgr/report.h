/* A fault, as it is captured by the thread that made it and printed later by the keeper. */
#ifndef PROCMGR_REPORT_H
#define PROCMGR_REPORT_H

#include <base/compiler.h>
#include <console/line.h>
#include <kernel/abi.h>
#include <kernel/fault_cause.h>
#include <profile.h>
#include <stdbool.h>

/* One component's part of the thread's history. The host works out the calls from it. */
struct report_frame {
    uint16_t domain, word_count;
    uint32_t pc, lr;
#ifdef WITH_UPDATES
    uint32_t version; /* of a slot's code */
#endif
    uint32_t words[REPORT_CODE_WORDS];   /* of its stack; only those that point at code */
    uint16_t offsets[REPORT_CODE_WORDS]; /* from sp */
};

struct fault {
    enum fault_cause cause;
    int16_t call_error; /* not 0 if the fault is a failed call */
    union {
        uint32_t address;
        const struct fatal_call *call;
    };
};

enum report_state { REPORT_EMPTY, REPORT_COMPLETE, REPORT_PRINTING };

struct report {
    enum report_state state;
    uint8_t frame_count; /* 0 if no thread raised it */
    int result;          /* then of patina_init(), or with FAULT_CLOSED an exit's status; 0 for a bus error */
    struct fault fault;
    uint32_t thread;
    uint32_t registers[REGISTER_STATUS + 1];
    struct report_frame frames[REPORT_FRAMES];
};

static inline void report_without_thread(struct report *report, enum fault_cause cause, int result)
{
    report->fault.cause = cause;
    report->result = result;
    report->frame_count = 0;
    thread_fence();
    WRITE_ONCE(report->state, REPORT_COMPLETE);
}

/* `slot` is SLOT_FAULT in the fault handler, or that of another thread. A kill can overwrite `pc`, so the
 * caller reads it before anything else. */
uint32_t fault_register(uint32_t slot, uint32_t depth, uint32_t which);
void report_capture(struct report *report, uint32_t slot, struct fault fault, uint32_t pc);
/* Only if it is complete, and nobody else has begun to. */
void report_print(struct report *report, uint32_t domain);

/* The calling thread's call buffer. Lines are built there, so that no stack needs room for one. */
struct text *report_buffer(void);
/* Prints what is there, as a line about that domain. */
void report_send(uint32_t domain);

/* The parts of a report, whose `line` is that buffer. The first begins a line, which the caller completes and
 * gives to the second. */
void report_begin(struct text *line, uint32_t domain);
void report_cause(uint32_t domain, const struct text *line, uintptr_t pc);
void report_line(uint32_t domain, const struct text *line);
void report_print_thread(const struct report *report, uint32_t domain, struct text *line);

#endif
