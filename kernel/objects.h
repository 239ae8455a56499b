/* The kernel's objects. It runs to completion with interrupts off, so nothing here has a lock. */
#ifndef KERNEL_OBJECTS_H
#define KERNEL_OBJECTS_H

#include "arch_types.h"
#include "plan.h"
#include <base/compiler.h>
#include <kernel/abi.h>
#include <kernel/fault_cause.h>
#include <profile.h>
#include <stddef.h>

#define LEVEL_INTERRUPTED UINT32_MAX

struct capability;
struct thread;

/* Serves a system call. `word` is the caller's registers: six arguments in, and a second result
 * out through word[1]. */
typedef int kernel_call(const struct capability *capability, uint32_t *word, struct frame *caller);

/* The system-call entry loads all members at once, which takes it to `path`. */
struct capability {
    union {
        struct domain *domain;
        struct thread *thread;
        struct scheduler *scheduler;
        uintptr_t start;
    };
#if HAS_RETYPING
    union {
        uint32_t token, rights;
        uintptr_t end;
    };
#endif
    union {
        kernel_call *call; /* for path_call; it also tells the capability's type */
        uintptr_t entry;
    };
    void (*path)(void);
} __attribute__((aligned(HAS_RETYPING || HAS_SLOW_CODE ? 4 : 16))); /* A power of two is quicker to index. */

/* A protection domain: an address space and a capability table. */
struct domain {
    /* An invocation loads these two together. They also enforce the domain's state, so that the
     * fast paths need not test it. */
    struct space space;   /* the empty space while it is closed or barred */
    uint32_t gate_offset; /* of its entry in a thread's `frames`, plus FRAMES_START; of the null entry while
                             gated */

    struct space own_space;
    table_entry *slots;
    uint32_t slot_count;
    uint32_t number;
    uint8_t flags;
    enum domain_state state;
    uintptr_t thread_entry;
#if HAS_RETYPING
    struct range window;
#endif
    const struct thread *barred_by[HAS(PREEMPTION_LOCKS)];
#ifdef WITH_SEALED
    struct seal *seal; /* null unless it is sealed */
#endif
};

/* The thread whose preemption lock keeps all others out, or null. */
static inline const struct thread *barrer_of(const struct domain *domain)
{
    return HAS(PREEMPTION_LOCKS) ? *domain->barred_by : NULL;
}

struct thread {
    /* As it was last dispatched: appointments above this preempt it. Or LEVEL_INTERRUPTED, and then resuming
     * it keeps all its registers, and delivers no result. */
    uint32_t level;
    struct frame *top; /* valid while it is not running */
    struct frame *home;
    bool recalled;
    uintptr_t home_pc; /* where it goes on after FAULT_CAME_HOME; 0 if it is not to raise that */
    uint32_t id;       /* The scheduler chooses it; servers learn it from the kernel. */
    /* By domain number; null where it may not go. Invocations form no cycle, so it needs one frame
     * in each domain, or with an MPU one for domains that it is never in at once. Those in use, linked by
     * `caller`, are its invocation stack. */
#if HAS_RETYPING
    struct frame *frames[];
#define FRAMES_START offsetof(struct thread, frames)
#else
    struct frame *const *frames;
#define FRAMES_START 0
#endif
};

/* Gives the level at which its thread ran. */
static inline uint32_t frame_interrupt(struct frame *frame)
{
    struct thread *thread = frame->thread;
    uint32_t level = thread->level;
    thread->top = frame;
    thread->level = LEVEL_INTERRUPTED;
    return level;
}

/* A recall turns the pc at home into a trap. The report of a hang needs the true one. */
static inline uintptr_t frame_pc(const struct frame *frame)
{
#ifdef WITH_HANGS
    if (frame->pc == RECALL_ADDRESS && frame == frame->thread->home && frame->thread->home_pc)
        return frame->thread->home_pc;
#endif
    return frame->pc;
}

/* The fast paths, in entry.S. */
void path_call(void), path_invoke(void), path_invoke_wide(void), path_invoke_past_gate(void);
void path_scheduler(void), path_dispatch(void), path_alarm(void), path_idle(void),
    path_preemption_point(void);
_Noreturn void frame_restore(struct frame *frame);
_Noreturn void scheduler_enter(uint32_t interrupt, uint64_t stamp);
/* Notes it in `scheduler` too. */
void alarm_arm(uint64_t ticks);

/* domain.c */
kernel_call call_stop;
void domain_set_state(struct domain *domain, enum domain_state state);

/* thread.c */
kernel_call call_thread;
void thread_start(struct thread *thread, uint32_t id);
/* Null unless the thread has called that domain, and has not left it. */
struct frame *thread_visit(const struct thread *thread, uint32_t domain);

/* hangs/inspect.c */
int thread_inspect(const struct thread *thread, uint32_t *word);

/* scheduler.c */
extern struct scheduler {
    /* A call to the scheduler loads these three together. */
    uint32_t answered; /* an interrupt that it has yet to hear of, or 0 */
    uintptr_t access;  /* the first word of its space */
    struct frame *frame;

    uintptr_t interrupt_entry;
    struct domain *domain;
    uint64_t answered_at, alarm;
} scheduler;
kernel_call call_clock;
void scheduler_install(struct frame *frame, uintptr_t interrupt_entry);

/* interrupt.c */
kernel_call call_interrupts;
_Noreturn void interrupt_arrive(struct frame *frame);

/* appointments/ */
#ifdef WITH_APPOINTMENTS
int appointment_make(struct thread *thread, const uint32_t *word);
void appointment_cancel(uint32_t interrupt);
/* Returns unless the appointment applies. */
void appointment_keep(uint32_t interrupt, uint64_t now, uint32_t running_level);
/* If an interrupt has been answered, these two deliver it. What they come before is repeated later. */
void appointment_before_interrupt(void);
_Noreturn void appointment_before_call(struct frame *caller);
#else
static inline void appointment_before_interrupt(void) {}
static inline void appointment_cancel(uint32_t) {}
static inline void appointment_keep(uint32_t, uint64_t, uint32_t) {}
#endif

/* fault.c */
kernel_call call_nothing, call_abort, call_fault;
void fault_appoint(struct domain *handler, uintptr_t entry);
bool is_fault_handler(const struct domain *domain);
/* FAULT_REGISTER or FAULT_FIND_CODE, from this frame outwards. */
int frame_inspect(struct frame *frame, uint32_t *word);
_Noreturn void fault_raise(struct frame *frame, enum fault_cause cause, uintptr_t address);
_Noreturn void fault_at_gate(struct frame *frame, const struct domain *server);

/* dma.c */
kernel_call call_dma_sync;

/* panic.c */
kernel_call call_power;
/* `where` is null for the kernel itself. */
_Noreturn void panic(const struct domain *where, enum fault_cause cause, uintptr_t address, uintptr_t pc);

#endif
