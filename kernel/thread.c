/* What the scheduler can do to a thread that is not running. It cannot read a register, and cannot
 * make the thread run code of its choosing. */
#include "platform.h"
#include <errno.h>

void thread_start(struct thread *thread, uint32_t id)
{
    struct frame *home = thread->home;
    home->thread = thread;
    home->token = 0;
    thread->id = id;
    thread->recalled = false;
    thread->home_pc = 0;
    thread->level = LEVEL_INTERRUPTED;
    frame_prepare(home, home->domain->thread_entry);
    fpu_reset(home);
}

/* Leaves the fault handler's frame and the one that faulted. The caller's registers come back from
 * its own frame, so it learns nothing of the server's. */
static int unwind(struct thread *thread)
{
    struct frame *handler = thread->top, *faulted = handler->caller;
    if (!faulted)
        return -EINVAL;
    handler->caller = NULL;
    if (faulted == thread->home) {
        thread->top = faulted;
        return 0;
    }
    thread->top = faulted->caller;
    faulted->caller = NULL;
    return (int)faulted->domain->number;
}

struct frame *thread_visit(const struct thread *thread, uint32_t domain)
{
    struct frame *frame = domain < kernel_plan.domain_count ? thread->frames[domain] : NULL;
    return frame && frame->caller && frame->thread == thread && frame->domain->number == domain ? frame
                                                                                                : NULL;
}

static bool trap_at_home(struct thread *thread)
{
    if (thread->top != thread->home && !thread->recalled && !thread->home_pc) {
        thread->home_pc = thread->home->pc;
        thread->home->pc = RECALL_ADDRESS;
    }
    return thread->top == thread->home;
}

static int callee_of(const struct thread *thread)
{
    if (thread->top == thread->home)
        return 0;
    return thread->top->caller == thread->home ? (int)thread->top->domain->number : DOMAIN_LIMIT;
}

/* A thread that has yet to write its id has found its header as another left it. */
static bool bar(const struct thread *thread, const struct frame *frame)
{
    struct domain *domain = frame->domain;
    if (!barrer_of(domain) && domain->state != DOMAIN_CLOSED) {
        struct thread_header header = frame_read_header(frame, false);
        if (header.id == thread->id && header.preemption_locks > 0) {
            *domain->barred_by = thread;
            domain->space = space_empty();
        }
    }
    return barrer_of(domain) == thread;
}

static int unbar(const struct thread *thread, const struct frame *frame, bool holds_back)
{
    struct domain *domain = frame->domain;
    if (barrer_of(domain) == thread) {
        *domain->barred_by = NULL;
        domain->space = domain->own_space;
        if (holds_back)
            frame_read_header(frame, true);
    }
    return 0;
}

static int change_bars(const struct thread *thread, const uint32_t *word)
{
    const struct frame *frame =
        thread->home->domain->number == word[1] ? thread->home : thread_visit(thread, word[1]);
    if (!frame)
        return 0;
    return word[0] == THREAD_BAR ? bar(thread, frame) : unbar(thread, frame, word[2]);
}

int call_thread(const struct capability *capability, uint32_t *word, [[maybe_unused]] struct frame *caller)
{
    struct thread *thread = capability->thread;
#ifdef WITH_HANGS
    if (is_fault_handler(caller->domain))
        return thread_inspect(thread, word);
#endif
    switch (word[0]) {
    case THREAD_SET_STACK:
        if (is_sealed(thread->home->domain))
            return seal_set_stack(thread, word[2]);
        return thread->top == thread->home && frame_set_stack(thread->home, word[1], word[2]) ? 0 : -EINVAL;
    case THREAD_START:
        if (is_sealed(thread->home->domain))
            return seal_start(thread, word[1]);
        if (thread->top != thread->home || !thread->home->stack)
            return -EINVAL;
        thread_start(thread, word[1]);
        return 0;
    case THREAD_RECALL:
#ifdef WITH_HANGS
        if (thread->home->pc != RECALL_ADDRESS)
            thread->home_pc = thread->home->pc; /* only for the report */
#endif
        thread->recalled = true;
        thread->home->pc = RECALL_ADDRESS;
        return thread->top == thread->home;
    case THREAD_IS_INSIDE:
        return thread_visit(thread, word[1]) != NULL;
    case THREAD_UNWIND:
        return unwind(thread);
    case THREAD_REWIND:
        if (thread->level == LEVEL_INTERRUPTED)
            return -EINVAL;
        frame_rewind(thread->top);
        thread->level = LEVEL_INTERRUPTED;
        return 0;
    case THREAD_TRAP_AT_HOME:
        return HAS(SUSPENSION) ? trap_at_home(thread) : -EINVAL;
    case THREAD_CALLEE:
        return HAS(SUSPENSION) ? callee_of(thread) : -EINVAL;
    case THREAD_BAR:
    case THREAD_UNBAR:
        return HAS(PREEMPTION_LOCKS) ? change_bars(thread, word) : -EINVAL;
#ifdef WITH_INSPECTION
    case THREAD_COUNT_PAINT:
        return is_sealed(thread->home->domain) ? 0 : thread_count_paint(thread, word[1]);
#endif
#ifdef WITH_APPOINTMENTS
    case THREAD_APPOINT:
        return appointment_make(thread, word);
#endif
    default:
        return -EINVAL;
    }
}
