/* The scheduler's state, and its calls to the kernel. docs/scheduler.md is the guide to this folder.
 *
 * It runs with interrupts masked, so nothing has a lock. Each call or interrupt changes a bounded amount
 * of state and ends in dispatch(), which works off the rest in steps. A step searches or changes at most
 * one tree of more than one node. */
#ifndef SCHED_SCHEDULER_H
#define SCHED_SCHEDULER_H

#include "plan.h"
#include <errno.h>
#include <call/kernel_calls.h>
#include <patina/thread.h>

/* Structs, so that one register reaches all of each. */
static struct {
    struct queue ready;
    struct thread *current;
    union {
        struct {
            uint8_t level; /* At this level or below, there is work to do before a thread can run. */
            bool has_lock_runner;
        };
        uint32_t any; /* Above every level if it has one, so that dispatch() tests both at once. */
    } attention;
    uint64_t tickets;

    /* One of several waiters that is joining them, leaving them or changing its place; see wait.h. */
    struct thread *mover;
    enum move { MOVE_OUT_AND_IN, MOVE_IN, MOVE_OUT_AND_WAKE, MOVE_WAKE } move;
    uint8_t postponed_interrupt; /* The last of those that came meanwhile, or 0. */
    uint16_t searches_ended;     /* see cycles.h */
    struct thread *lock_runner;  /* ran last, and may hold a preemption lock */
    struct queue chores;
} scheduler;

static struct {
    ticks_t now; /* as last read */

    struct meter {
        struct payer payer;
        ticks_t since; /* for the budget */
        ticks_t slice_end;
        uint32_t toll;
    } meter;

    struct alarm {
        ticks_t time;
        struct budget *budget; /* pays for its interrupt */
        uint32_t floor;        /* No time-out at this level or above comes before it, unless spent. */
    } alarm;
} timing;

ALWAYS_INLINE void attend(uint32_t level)
{
    if (level > scheduler.attention.level)
        scheduler.attention.level = (uint8_t)level;
}

/* No other work may share a step with what has just been done. */
ALWAYS_INLINE void end_step(void) { scheduler.attention.level = LEVELS; }

/* A pending interrupt starts the scheduler afresh, and then this never returns. So all state is consistent
 * here, and says what is left to do. */
ALWAYS_INLINE void preemption_point(void) { system_call0(SLOT_PREEMPTION_POINT); }

/* With eBPF handlers, the kernel takes longer to enter an interrupt and to set the alarm. */
ALWAYS_INLINE void preemption_point_if_handlers(void)
{
#ifdef WITH_HANDLERS
    preemption_point();
#endif
}

/* Where only code that is built for size, or has handlers beside it, takes long enough to need one. */
ALWAYS_INLINE void preemption_point_if_slow(void)
{
    if (HAS_SLOW_CODE)
        preemption_point();
    else
        preemption_point_if_handlers();
}

/* These two give the work on a large tree steps of its own. The caller has changed nothing yet. */
ALWAYS_INLINE struct tree_place find_place(const struct tree *tree, const struct tree_node *node,
                                           tree_order *order)
{
    if (tree_is_empty(tree))
        return (struct tree_place){0};
    preemption_point();
    struct tree_place place = tree_find_place(tree, node, order);
    preemption_point();
    return place;
}

ALWAYS_INLINE void before_removal_from(const struct tree *tree)
{
    if (!tree_has_one(tree))
        preemption_point();
}

static inline int thread_control(const struct thread *thread, enum thread_operation operation, uint32_t first,
                                 uint32_t second)
{
    return system_call4(thread->slot + 1, operation, first, second, 0).status;
}

/* Ends a call that has more to do: the caller makes it again when it next runs, and so pays for it. */
static inline int call_again(void) { return thread_control(scheduler.current, THREAD_REWIND, 0, 0); }

ALWAYS_INLINE uint32_t component_index(uint32_t domain)
{
    return domain < DOMAIN_FIRST_APPLICATION ? 0 : domain - DOMAIN_FIRST_APPLICATION + 1;
}

FAST_INLINE const struct component_plan *plan_of(uint32_t domain)
{
    return &sched_plan.component_plans[component_index(domain)];
}

FAST_INLINE struct component *component_in(uint32_t domain)
{
    return &sched_plan.components[component_index(domain)];
}

ALWAYS_INLINE bool thread_is_alive(const struct thread *thread) { return thread->state >= THREAD_READY; }

/* Null unless the id is that of a thread that lives. */
FAST_INLINE struct thread *living_thread(uint32_t id)
{
    struct thread *thread = handle_at(&sched_plan.threads, id);
    return thread->handle.id == id && thread_is_alive(thread) ? thread : NULL;
}

ALWAYS_INLINE struct thread *lender_of(const struct tree_node *loan)
{
    return CONTAINER_OF(loan, struct thread, loan);
}

/* By these, the compiler drops all that a tailored scheduler cannot come to. */
ALWAYS_INLINE struct payer payer_at(const struct payer *payer)
{
    return (struct payer){HAS(BUDGETS) ? payer->budget : NULL, HAS(METER) ? payer->slice : NULL};
}
ALWAYS_INLINE struct payer payer_of(const struct thread *thread) { return payer_at(thread->payer); }
ALWAYS_INLINE struct payer own_payer(const struct thread *thread) { return payer_at(thread->own_payer); }
ALWAYS_INLINE struct payer metered_payer(void) { return payer_at(&timing.meter.payer); }
ALWAYS_INLINE struct budget *budget_of_domain(uint32_t domain)
{
    return HAS(BUDGETS) ? plan_of(domain)->budget : NULL;
}
ALWAYS_INLINE struct budget *paying_budget(const struct thread *thread)
{
    return own_payer(thread->donor).budget;
}
ALWAYS_INLINE bool is_throttled(const struct thread *thread)
{
    return HAS(BUDGETS) && (thread->stops & STOP_THROTTLED);
}
ALWAYS_INLINE bool is_suspended(const struct thread *thread)
{
    return HAS(SUSPENSION) && thread->is_suspended;
}
ALWAYS_INLINE bool has_bars(const struct thread *thread) { return HAS(PREEMPTION_LOCKS) && thread->has_bars; }
ALWAYS_INLINE bool is_scout(const struct thread *thread)
{
    return HAS(BUDGETS) && (thread->care & CARE_SCOUT);
}
ALWAYS_INLINE bool needs_care(const struct thread *thread)
{
    return (HAS(BUDGETS) || HAS(PREEMPTION_LOCKS)) && thread->care;
}
ALWAYS_INLINE struct thread *lock_runner(void)
{
    return HAS(PREEMPTION_LOCKS) ? scheduler.lock_runner : NULL;
}

/* The system's threads have the last level, however few there are. */
ALWAYS_INLINE uint32_t priority_of_level(uint32_t level)
{
    return level == LEVELS - 1 ? PATINA_PRIORITY_MAX : level;
}

ALWAYS_INLINE struct source *as_source(const struct blockpoint *blockpoint)
{
    return &CONTAINER_OF(blockpoint, struct firing_point, blockpoint)->source;
}

ALWAYS_INLINE struct handler *as_handler(const struct blockpoint *blockpoint)
{
    return &CONTAINER_OF(blockpoint, struct firing_point, blockpoint)->handler;
}

FAST_INLINE struct blockpoint *blockpoint_at(uint32_t id)
{
    return handle_at(&sched_plan.blockpoints[handle_kind(id) % BLOCKPOINT_KINDS], id);
}

FAST_INLINE struct blockpoint *blockpoint_find(uint32_t id, uint32_t holder)
{
    return handle_find(&sched_plan.blockpoints[handle_kind(id) % BLOCKPOINT_KINDS], id, holder);
}

#endif
