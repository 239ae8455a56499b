/* What procmgr knows of the slots. */
#ifndef PROCMGR_UPDATES_PLAN_H
#define PROCMGR_UPDATES_PLAN_H

#include <stdbool.h>
#include <stdint.h>

struct code {
    uint32_t version;
    bool exists, has_main;
};

/* An update takes a slot through these in order. It leaves out the last if it is confirmed. */
enum slot_state {
    SLOT_SETTLED,
    SLOT_HELD, /* The writer is changing its code. */
    SLOT_AWAITS_RUN,
    SLOT_ON_TRIAL,
    SLOT_FAILED, /* Its keeper has yet to bring the previous code back. */
};

/* Guarded by process_lock. */
struct slot {
    uint32_t domain;
    uint64_t trial;

    enum slot_state state;
    bool wants_run, is_being_replaced, has_timed_out;
    struct code present, previous;
    uint32_t holder; /* the thread that is in the writer */
    uint64_t trial_ends;
};

extern const struct procmgr_updates_plan {
    struct slot *slots;
    uint32_t slot_count;
    struct slot *const *by_domain;
    const uint8_t *may_ask; /* relates each caller to the slots whose status it may have */
    uint32_t roll_back_slot;
} procmgr_updates_plan;

#endif
