/* procmgr's objects, and what the composer tells it. */
#ifndef PROCMGR_PLAN_H
#define PROCMGR_PLAN_H

#include "report.h"
#include <handle/handle.h>
#include <patina.h>

enum fault_policy { ON_FAULT_STOP, ON_FAULT_RESTART, ON_FAULT_HALT, ON_FAULT_REBOOT };

struct numbers {
    const uint16_t *each;
    uint32_t count;
};

/* An application, or a manager that the system can outlive. */
struct process_plan {
    uint16_t keeper; /* a thread's index; managers have none */
    uint16_t domain_slot, init_slot;
    bool is_manager : 1, is_server : 1, has_main : 1, starts_at_boot : 1, restarts_after_exit : 1,
        is_sealed : 1;
    enum fault_policy on_fault;
    uint32_t max_restarts;
    struct report *report; /* belongs to whoever ended the run; null if the domain is no process */
    uint64_t restart_delay;

    struct numbers threads;                 /* all that can be in it */
    struct numbers children[HAS(CHILDREN)]; /* the domains that it may start */
    struct numbers servers, managers;       /* slots by which to tell them of its end, in that order */
};

enum phase {
    PHASE_IDLE,
    PHASE_STARTING, /* patina_init() has not returned; clients wait at the gate */
    PHASE_RUNNING,
    PHASE_ENDING, /* the domain is closed */
    PHASE_ENDED,  /* until it is joined */
};

/* Guarded by process_lock. */
struct process {
    struct handle handle[HAS(CHILDREN)]; /* owned by its starter, from create to join */
    enum phase phase;
    bool restarts_next; /* while it is ending */
    bool is_orphan;     /* nobody will join it */
    bool has_run;
#ifdef WITH_RESTARTS
    bool is_asked_to_restart; /* whatever its policy */
#endif
    bool init_is_over; /* for the first time */
    int status;
    uint32_t argument[HAS(CHILDREN)];
    uint32_t restarts, restarts_in_run;
    uint32_t keeper;   /* its id */
    uint32_t reporter; /* the thread that fills in the report */
    patina_blockpoint_t changed;
};

/* A function whose result has no room for an error, as one client calls it. */
struct fatal_call {
    const char *function;
    uint32_t client, slot;
};

struct procmgr_plan {
    const struct process_plan *plans; /* both by domain, from DOMAIN_FIRST_PROCESS on */
    struct handle_table processes;
    const char *const *names; /* by domain */
    uint32_t domain_count;
    uint32_t thread_mask;
    uint32_t system_thread, console_thread;
    struct numbers manager_inits; /* slots */
    struct numbers script_order;  /* of the applications' domains */
    uint32_t exit_with;           /* a domain, or 0 */
    struct {
        const struct fatal_call *each;
        uint32_t count;
    } fatal_calls;
};

extern const struct procmgr_plan procmgr_plan;

#endif
