/* A fault, as it is captured by the thread that made it and printed later by the keeper. */
#ifndef PROCMGR_REPORT_H
#define PROCMGR_REPORT_H

#include <kernel/abi.h>
#include <kernel/fault_cause.h>
#include <profile.h>
#include <stdbool.h>

/* One component's part of the thread's history. The host works out the calls from it. */
struct report_frame {
    uint16_t domain, word_count;
    uint32_t pc, lr;
    struct {
        uint32_t offset, value; /* from sp; only words that point at code */
    } words[REPORT_CODE_WORDS];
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
    int init_result;     /* if not 0, this is the fault, and there is no other news of it */
    struct fault fault;
    uint32_t thread;
    uint32_t registers[REGISTER_STATUS + 1];
    struct report_frame frames[REPORT_FRAMES];
};

/* In the fault handler. A kill can overwrite `pc`, so the caller reads it before anything else. */
uint32_t fault_register(uint32_t depth, uint32_t which);
void report_capture(struct report *report, struct fault fault, uint32_t pc);
/* Only if it is complete, and nobody else has begun to. */
void report_print(struct report *report, uint32_t domain);

#endif
