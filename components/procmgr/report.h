/* A fault, as it is captured by the thread that made it and printed later by the keeper. */
#ifndef PROCMGR_REPORT_H
#define PROCMGR_REPORT_H

#include <kernel/abi.h>
#include <kernel/fault_cause.h>
#include <patina.h>
#include <profile.h>
#include <stdbool.h>

/* One component's part of the thread's history. The host works out the calls from it. */
struct report_frame {
    uint32_t domain, pc, lr;
    uint32_t word_count;
    struct {
        uint32_t offset, value; /* from sp; only words that point at code */
    } words[REPORT_CODE_WORDS];
};

struct report {
    patina_mutex_t printing;
    bool is_complete; /* and not printed yet */

    int init_result; /* if not 0, this is the fault, and nothing below is set */
    enum fault_cause cause;
    uint32_t address, thread;
    uint32_t registers[REGISTER_STATUS + 1];
    uint32_t frame_count;
    struct report_frame frames[REPORT_FRAMES];
};

/* In the fault handler. A kill can overwrite `pc`, so the caller reads it before anything else. */
uint32_t fault_register(uint32_t depth, uint32_t which);
void report_capture(struct report *report, enum fault_cause cause, uint32_t address, uint32_t pc);
/* Once, and only if it is complete. */
void report_print(struct report *report, uint32_t domain);

#endif
