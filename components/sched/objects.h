/* The scheduler's objects. It runs to completion with interrupts masked, so none has a lock. */
#ifndef SCHED_OBJECTS_H
#define SCHED_OBJECTS_H

#include <queue/queue.h>
#include "timeouts.h"
#include <handle/handle.h>

struct thread;

struct blockpoint {
    struct handle handle; /* owned by the domain that may block on it */
    uint32_t epoch;

    /* The thread that runs in the waiters' place. Not null exactly while `loan` is in that thread's
     * `lenders`, at `loan_level`; there are waiters then. */
    struct thread *borrower;
    struct link loan;
    uint16_t loan_level;
    int16_t farewell; /* the waiters' result while the janitor is the borrower */

    struct queue waiters;
};

/* It forwards while `handler_id` is the handler's id. Then it is in the handler's `fired` exactly if
 * `count` is not 0. */
struct source {
    struct blockpoint *handler;
    uint32_t handler_id, tag, count;
    struct link link;
    uint64_t first_fired;
    uint16_t interrupt;
    bool stays_ready;
};

struct handler {
    struct link *fired;
    bool has_timers; /* only then do firings need a time, to merge by */
};

/* What surrounds a blockpoint of any kind but KIND_LOCK. */
struct firing_point {
    union {
        struct source source;
        struct handler handler;
    };
    struct blockpoint blockpoint;
};

/* A time-out, and what to do at it. */
struct alarm {
    struct timeout timeout;
    bool refills; /* it is a budget's; else a thread's */
};

struct budget {
    uint64_t size, period;
    int64_t left; /* below 0 after an overrun, which the next period repays */
    uint64_t period_end;
    struct queue throttled; /* by their own priority */
    struct alarm refill;    /* filed at that queue's top, while it holds any */
};

enum thread_state {
    THREAD_FREE,
    THREAD_RESERVED,
    THREAD_READY, /* in the ready queue; the running thread too */
    THREAD_WAITING,
    THREAD_ENDED, /* also in the ready queue, where it rises only to pass on what is lent to it */
};

struct thread {
    struct handle handle; /* owned by its home */
    uint32_t slot;        /* of the capability that dispatches it; the next one controls it */
    uint32_t result[2];
    struct link link; /* in the ready queue, or among the waiters of `awaited` */

    /* What it runs with: its own priority, or the highest that is lent to it. The donor, which may be
     * the thread itself, pays with its slice and its budget. */
    uint32_t priority;
    struct thread *donor;
    bool needs_care; /* it has ended, or its donor's time is metered */

    uint8_t state;
    uint8_t base_priority;
    bool has_stack;
    bool is_metered; /* it has a slice or a budget */
    bool throttled;
    bool goes_back; /* at its pending change of priority */
    bool waits_for_mutex;
    uint8_t acts_for; /* its home; for a keeper, the component that it keeps */
    /* The outermost domain that it is being hurried out of, or 0. It cannot wait until it has left. */
    uint16_t evicted_from;

    struct blockpoint *awaited;
    uint32_t ticket; /* its place among waiters of one priority */
    int late_result; /* at `deadline` */
    uint64_t deadline;
    struct alarm alarm; /* lags behind `deadline` and `priority` only while the thread is stale */

    struct link stale_link;
    uint32_t stale_level; /* one more than its level in the stale queue; 0 if it is not there */

    struct budget *budget;
    struct link throttle_link;
    uint64_t slice, slice_left; /* the latter is 0 for a fresh slice */

#ifdef SCHED_RANKED
    uint64_t relative_deadline, release, rank;
    struct heap_node ranked;
    struct link unsorted_link; /* `next` is null unless the heaps have yet to follow `place` */
    uint8_t place, ranked_level;
#endif

    int status;
    struct queue lenders;       /* blockpoints */
    struct blockpoint ended;    /* for joiners */
    struct blockpoint departed; /* for keepers that evict it */
};

struct component {
    struct handle_pool threads, locks;
    struct budget *budget;
    uintptr_t main_stack; /* 0 if it has no main */

    struct thread *main; /* reserved until it is started */
    uint16_t live_threads, reset_cursor;
    uint8_t priority, max_priority;
    bool main_started, finished, keeper_woken, has_bus_error;
    int last_status;
    struct blockpoint *keeper_bell;
};

#endif
