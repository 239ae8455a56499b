/* What the composer tells procmgr of watchdogs and of servers' grace. */
#ifndef PROCMGR_HANGS_PLAN_H
#define PROCMGR_HANGS_PLAN_H

#include "../plan.h"

/* Where one thread stood when a watchdog was missed. */
struct stand {
    uint32_t miss; /* the last for which somebody has begun to fill it in */
    struct report report;
};

struct hang_plan {
    uint16_t warden;      /* a thread's index; 0 without a watchdog */
    uint8_t ceiling;      /* the highest priority of its own threads */
    struct stand *stands; /* one for each of its `threads` */
};

/* Guarded by process_lock. */
struct hang {
    uint32_t warden; /* its id */
    uint32_t misses;
    bool is_reporting;    /* the last miss */
    bool tells_servers;   /* its keeper does */
    uint16_t hung_thread; /* whose overstay nobody has begun to report; else 0, which is the system's own */
};

/* A thread's visit to a server with a grace. */
struct stay {
    uint32_t server;
    uint64_t grace, spent;
};

/* A thread that can reach such servers. Only the sentry uses this. */
struct lingerer {
    struct {
        struct stay *each; /* the innermost first */
        uint32_t count;
    } stays;
    struct lingerer *next;
    uint16_t thread;
    uint16_t client; /* the outermost domain that it has to leave; 0 unless it is in the sentry's list */

    /* As of the last look. */
    uint32_t id, ran;
    uint64_t seen_at;
    struct hindrance {
        enum { NO_HINDRANCE, OWNER_CAN_RUN, OWNER_WAITS } kind;
        uint16_t owner; /* at the end of the chain */
        uint32_t wait, owner_ran;
    } hindrance;
};

struct procmgr_hangs_plan {
    const struct hang_plan *plans; /* both by domain */
    struct hang *hangs;
    struct lingerer *const *lingerers; /* by thread */
    uint32_t sentry;                   /* a thread's index, or 0 */
    uint32_t first_thread_slot;
};

extern const struct procmgr_hangs_plan procmgr_hangs_plan;

#endif
