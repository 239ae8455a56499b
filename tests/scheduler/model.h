/* The model's state, and the priorities that follow from it.
 *
 * The model has no queue, tree, loan or chore. Where the rules leave the scheduler a choice, the model looks
 * at what the scheduler chose, checks that it is allowed, and follows. Each such place says "Choice". */
#ifndef MODEL_H
#define MODEL_H

#include "kernel.h"

#ifdef SCHED_RANKED
#define IS_EDF true
#else
#define IS_EDF false
#endif

struct model_thread {
    enum thread_state state;
    uint32_t id, base_priority;
    uint32_t priority; /* from work_out_priorities() */
    bool is_suspended, is_stopped, is_throttled, has_stack, holds_back;
    uint32_t evicted_from;
    uint64_t relative_deadline, release;
    int64_t slice, slice_left;

    struct point *awaited;
    uint32_t flags;
    uint64_t ticket, deadline_nanoseconds;
    ticks_t deadline;
    int late_status;
    uint64_t answered_at;              /* if the kernel has ended the wait by an appointment; else 0 */
    bool is_arriving, has_timed_out;   /* Its wait is over, and it has yet to join the ready threads. */
    struct model_thread *searched_for; /* by a call that it has to repeat */
    bool has_met_cycle;                /* in an earlier attempt of that call */

    int result;
    bool result_is_due;
    uint32_t attempts;
};

/* A blockpoint. */
struct point {
    const struct blockpoint *real;
    uint32_t id, holder;
    struct model_thread *owner;
    bool owner_has_ended, is_draining;
    int drain_status;

    struct point *handler;
    uint32_t count, tag;
    uint64_t firing_order, first_fired;
    bool has_timers, is_closing;
};

struct model_component {
    struct point bell;
    struct model_thread *reserved_main;
    bool main_started, has_finished, keeper_woken, has_bus_error, is_closing;
};

static struct model_thread threads[THREADS];
static struct point locks[LOCKS], firing_points[FIRING_POINTS], ends[THREADS], departures[THREADS];
static struct model_component components[DOMAINS];
static struct model_thread *runner; /* was dispatched last */
static uint64_t tickets;

/* What the scheduler did in the step that the model is about to follow. */
static struct {
    int result;
    uint32_t word;
    bool is_again;
    bool was_searching; /* before the step: the caller had a search for a cycle under way */
    /* Priorities up to this one were still being passed on before the step, and so may have been stale. */
    uint32_t unsettled;
} seen;

#define AGAIN INT32_MIN /* the result of a call that has to be repeated */

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define EACH(each, array)                                                                                    \
    for (__typeof__(&*(array)) each = (array); (each) < (array) + COUNT_OF(array); (each)++)
/* NOLINTEND(bugprone-macro-parentheses) */

static uint32_t index_of(const struct model_thread *thread) { return (uint32_t)(thread - threads); }
static const struct thread *real_of(const struct model_thread *thread)
{
    return &real_threads[thread - threads];
}
static struct model_thread *model_of(const struct thread *thread) { return &threads[thread - real_threads]; }
static struct kernel_thread *kernel_of(const struct model_thread *thread)
{
    return &kernel.threads[thread - threads];
}
static uint32_t home_of(const struct model_thread *thread)
{
    return real_thread_plans[thread - threads].home;
}
static bool lives(const struct model_thread *thread)
{
    return thread->state == THREAD_READY || thread->state == THREAD_WAITING;
}

static uint64_t nanoseconds_now(void) { return kernel.now * TICK_NANOSECONDS; }

static ticks_t ticks_from(uint64_t nanoseconds)
{
    return nanoseconds >> 62 ? NEVER : (nanoseconds + TICK_NANOSECONDS - 1) / TICK_NANOSECONDS;
}

static struct model_thread *owner_awaited_by(const struct model_thread *thread)
{
    return thread->awaited && !thread->awaited->owner_has_ended ? thread->awaited->owner : NULL;
}

static uint32_t own_priority(const struct model_thread *thread)
{
    return !lives(thread) || thread->is_stopped || thread->is_throttled ? 0 : thread->base_priority;
}

/* A thread's priority is the highest of its own and those of all that wait for it, however indirectly. A
 * suspended thread takes none, and passes none on. */
static void work_out_priorities(void)
{
    EACH (thread, threads)
        thread->priority = 0;
    EACH (origin, threads) {
        uint32_t priority = own_priority(origin), links = 0;
        for (struct model_thread *thread = origin; thread; thread = owner_awaited_by(thread)) {
            CHECK(links++ < THREADS); /* Owners form no cycle. */
            if (thread->is_stopped)
                priority = 0;
            if (priority > thread->priority)
                thread->priority = priority;
        }
    }
}

/* The lowest runs first among the threads of a priority. */
static uint64_t own_rank(const struct model_thread *thread)
{
    uint64_t due = thread->release + thread->relative_deadline;
    return thread->relative_deadline > 0 && due >= thread->release && IS_EDF ? due : UINT64_MAX;
}

#endif
