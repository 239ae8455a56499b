/* A kernel without registers: the clock, the interrupts, and which domains each thread is in. */
#ifndef KERNEL_H
#define KERNEL_H

#include "../host/property.h"
#include "real.h"

enum call_name {
    NO_CALL,
    YIELD,
    SLEEP,
    RESERVE,
    START,
    CONFIGURE,
    EXIT,
    KILL,
    JOIN,
    FREE,
    SUSPEND,
    RESUME,
    INTERRUPT,
    DESCRIBE,
    CREATE,
    DESTROY,
    BLOCK,
    WAKE_ONE,
    WAKE_ALL,
    NUDGE,
    BIND,
    UNBIND,
    FORWARD,
    STOP_FORWARDING,
    FIRE,
    FIRE_PEER,
    COLLECT,
    NUDGE_HANDLER,
    DISTURB,
    DEVICE_WAIT,
    UNMASK,
    PREEMPTION_ENABLED,
    AWAIT_HOLDER,
    CAME_HOME,
    UNWIND,
    BOOT,
    LAUNCH,
    RESET,
    START_MAIN,
    KEEPER_WAIT,
    KEEPER_WAKE,
    CLOSED,
    CANCEL_WAITS,
    EVICT,
    AWAIT_DEPARTURE,
    CALL_NAMES,
};

/* The arguments are in the order of the scheduler's prototypes, words and times apart. */
struct call {
    enum call_name name;
    uint32_t word[4];
    uint64_t time[2];
};

struct frame {
    uint32_t domain;
    struct call call; /* its last */
    bool repeats_call;
    uint32_t preemption_locks;
    bool holds_back;
    bool excludes_others; /* It has run here with a preemption lock, and has not waited since. */
};

struct kernel_thread {
    struct frame frames[4]; /* at most: home, the server, a manager and the fault handler */
    uint32_t depth;
    bool is_recalled, traps_at_home;
};

static struct {
    ticks_t now, alarm, last_ring;
    bool is_unmasked[LINES], is_closed[DOMAINS];
    struct kernel_thread threads[THREADS], *barred_by[DOMAINS];
    uint32_t caller;
    uint32_t running_level;
    struct appointment {
        uint32_t thread, level; /* 0 for none */
        const int64_t *budget, *slice, *lead, *running_rank;
    } appointments[DEVICES];
} kernel = {.alarm = NEVER};

static struct frame *top_frame(struct kernel_thread *thread) { return &thread->frames[thread->depth]; }

static struct frame *frame_in(struct kernel_thread *thread, uint32_t domain)
{
    for (uint32_t depth = 0; depth <= thread->depth; depth++) {
        if (thread->frames[depth].domain == domain)
            return &thread->frames[depth];
    }
    return NULL;
}

static void enter_domain(struct kernel_thread *thread, uint32_t domain)
{
    CHECK(++thread->depth < COUNT_OF(thread->frames));
    *top_frame(thread) = (struct frame){.domain = domain};
}

static int kernel_unwind(struct kernel_thread *thread)
{
    CHECK(thread->depth > 0);
    if (--thread->depth == 0)
        return 0;
    return (int)thread->frames[thread->depth--].domain;
}

static int kernel_bar(struct kernel_thread *thread, uint32_t domain)
{
    const struct frame *frame = frame_in(thread, domain);
    if (frame && frame->preemption_locks > 0 && !kernel.barred_by[domain] && !kernel.is_closed[domain])
        kernel.barred_by[domain] = thread;
    return frame && kernel.barred_by[domain] == thread;
}

static void kernel_unbar(struct kernel_thread *thread, uint32_t domain, bool holds_back)
{
    struct frame *frame = frame_in(thread, domain);
    if (frame && kernel.barred_by[domain] == thread) {
        kernel.barred_by[domain] = NULL;
        frame->holds_back |= holds_back;
    }
}

static int kernel_callee(const struct kernel_thread *thread)
{
    if (thread->depth == 0)
        return 0;
    return thread->depth == 1 ? (int)thread->frames[1].domain : DOMAIN_LIMIT;
}

/* As kernel/thread.c. */
static int kernel_control(uint32_t index, enum thread_operation operation, uint32_t first, uint32_t second)
{
    struct kernel_thread *thread = &kernel.threads[index];
    switch (operation) {
    case THREAD_SET_STACK:
        return thread->depth == 0 ? 0 : -EINVAL;
    case THREAD_START:
        CHECK(thread->depth == 0);
        *thread = (struct kernel_thread){.frames[0].domain = real_thread_plans[index].home};
        return 0;
    case THREAD_RECALL:
        thread->is_recalled = true;
        return thread->depth == 0;
    case THREAD_IS_INSIDE:
        return frame_in(thread, first) && thread->frames[0].domain != first;
    case THREAD_UNWIND:
        return kernel_unwind(thread);
    case THREAD_REWIND:
        top_frame(thread)->repeats_call = true;
        return 0;
    case THREAD_TRAP_AT_HOME:
        thread->traps_at_home |= thread->depth > 0;
        return thread->depth == 0;
    case THREAD_CALLEE:
        return kernel_callee(thread);
    case THREAD_BAR:
        return kernel_bar(thread, first);
    case THREAD_UNBAR:
        kernel_unbar(thread, first, second);
        return 0;
    default: /* those of extensions */
        return -EINVAL;
    }
}

#endif
