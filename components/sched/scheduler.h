/* Inside the scheduler.
 *
 * Each call or interrupt changes a bounded amount of state, and ends in dispatch(). Longer work is
 * left as state that dispatch() works off in steps, with interrupts let in between, and only as far
 * as it concerns threads that are at least as urgent as the one that would run. */
#ifndef SCHED_SCHEDULER_H
#define SCHED_SCHEDULER_H

#include "plan.h"
#include <errno.h>
#include <runtime/kernel_calls.h>
#include <sched/sched.h>

extern struct scheduler {
    struct queue ready; /* a policy that ranks keeps only its first threads here */
    struct thread *current;
    /* At this level or below, dispatch() has work to do before a thread can run. */
    uint32_t attention;
    uint32_t tickets;
    uint64_t now;   /* as last read */
    uint64_t alarm; /* as the kernel has it */
    struct timeouts timeouts;
    struct queue stale; /* threads whose priority or time-out is out of date */
    bool has_budgets;
} scheduler;

/* Has always ended. It borrows the blockpoints whose waiters are all to be woken, so that this goes
 * on a step at a time, and at their priority. */
extern struct thread janitor;

ALWAYS_INLINE struct thread *thread_of(struct link *link) { return CONTAINER_OF(link, struct thread, link); }
ALWAYS_INLINE uint64_t read_clock(void) { return scheduler.now = clock_now(); }

ALWAYS_INLINE bool thread_is_alive(const struct thread *thread)
{
    return thread->state == THREAD_READY || thread->state == THREAD_WAITING;
}

ALWAYS_INLINE bool has_passed(uint64_t time)
{
    return time != TIME_NEVER && (time <= scheduler.now || time <= read_clock());
}

ALWAYS_INLINE void attend(uint32_t level)
{
    if (level > scheduler.attention)
        scheduler.attention = level;
}

static inline int thread_control(const struct thread *thread, enum thread_operation operation, uint32_t first,
                                 uint32_t second)
{
    return system_call4(thread->slot + 1, operation, first, second, 0).status;
}

/* Ends a call that has more to do: the caller makes it again when it next runs. */
static inline int call_again(void) { return thread_control(scheduler.current, THREAD_REWIND, 0, 0); }

ALWAYS_INLINE struct blockpoint *blockpoint_at(uint32_t id)
{
    return handle_at(&sched_plan.blockpoints[handle_kind(id) % BLOCKPOINT_KINDS], id);
}

ALWAYS_INLINE struct blockpoint *blockpoint_find(uint32_t id, uint32_t holder)
{
    return handle_find(&sched_plan.blockpoints[handle_kind(id) % BLOCKPOINT_KINDS], id, holder);
}

/* Above the applications' ceiling only one level is ever used, that of the system's own threads. */
static inline size_t heap_offset(uint32_t level)
{
    return (level > sched_plan.ceiling ? sched_plan.ceiling + 1 : level) * sched_plan.heap_room;
}

#ifdef SCHED_RANKED
#include "ready_ranked.h"
#else
#include "ready_fifo.h"
#endif

/* inheritance.c */
void inherit(struct thread *thread);
void lend(struct blockpoint *blockpoint, struct thread *borrower);
void mark_stale(struct thread *thread);
void unmark_stale(struct thread *thread);
void refresh_stale(struct thread *thread);

/* The caller sees to the borrower's priority. */
ALWAYS_INLINE void call_in_loan(struct blockpoint *blockpoint)
{
    queue_remove(&blockpoint->borrower->lenders, &blockpoint->loan, blockpoint->loan_level);
    blockpoint->borrower = NULL;
}

/* wait.c */
void waiters_add(struct blockpoint *blockpoint, struct thread *thread);
int wait_begin(struct blockpoint *blockpoint, uint64_t deadline, int late_result);
int wait_unless_cancelled(struct blockpoint *blockpoint, uint64_t deadline);
void wait_end(struct thread *thread, int status, uint32_t word);
void wait_expire(struct thread *thread);
void wait_cancel(struct thread *thread, bool even_for_mutex);
bool wake_one(struct blockpoint *blockpoint);
void wake_all_later(struct blockpoint *blockpoint, int farewell);
bool wake_all(struct blockpoint *blockpoint, int farewell);
bool help_to_drain(struct blockpoint *blockpoint);
void pass_loan_on(struct thread *ended);
void alarm_file(struct alarm *alarm, uint64_t time, uint32_t order, uint32_t level);
void alarm_unfile(struct alarm *alarm);

/* meter.c */
extern struct meter {
    bool running;
    bool moves_refill;             /* that of `budget`, before all else; the meter runs until then */
    struct thread *runner, *payer; /* null while the scheduler itself works for a budget */
    struct budget *budget;
    uint64_t since, until;
} meter;
bool meter_start(struct thread *runner, bool just_stopped);
void meter_charge_work(struct budget *budget, bool now_is_fresh);
void meter_stop_at(uint64_t time);
ALWAYS_INLINE void meter_stop(void) { meter_stop_at(read_clock()); }
void meter_move_refill(void);
void budget_refill(struct budget *budget, bool now_is_fresh);
void unthrottle(struct thread *thread);

/* thread.c */
struct thread *thread_reserve(uint32_t home, uint32_t priority);
/* The kernel may refuse it. With an MPU this takes a step of its own. */
int thread_set_stack(struct thread *thread, uintptr_t stack, uintptr_t bottom);
void thread_launch(struct thread *thread);
void thread_end(struct thread *thread, int status);
void thread_recall(struct thread *thread);
bool thread_release(struct thread *thread);

/* source.c */
void source_bind(uint32_t id, uint32_t holder);
void device_interrupt(uint32_t interrupt);

/* control.c */
void component_bus_error(uint32_t domain);

/* dispatch.c */
_Noreturn void dispatch_with_care(bool rested);

ALWAYS_INLINE _Noreturn void run(struct thread *thread)
{
    scheduler.current = thread;
    thread_dispatch(thread->slot, thread->result[0], thread->result[1]);
}

/* `rested`: interrupts have been off for next to no time. */
ALWAYS_INLINE _Noreturn void dispatch(bool rested)
{
    uint32_t level = scheduler.ready.top;
    struct thread *next = thread_of(queue_first(&scheduler.ready));
    if (LIKELY(level > scheduler.attention && !next->needs_care))
        run(next);
    dispatch_with_care(rested);
}

/* How every generated stub ends. If the caller now waits, the end of the wait replaces the result. */
ALWAYS_INLINE _Noreturn void scheduler_reply(int status, uint32_t word)
{
    scheduler.current->result[0] = (uint32_t)status;
    scheduler.current->result[1] = word;
    dispatch(false);
}

#endif
