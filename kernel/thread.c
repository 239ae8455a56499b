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
    thread->interrupted = true;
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

int call_thread(const struct capability *capability, uint32_t *word, struct frame *)
{
    struct thread *thread = capability->thread;
    switch (word[0]) {
    case THREAD_SET_STACK:
        return thread->top == thread->home && frame_set_stack(thread->home, word[1], word[2]) ? 0 : -EINVAL;
    case THREAD_START:
        if (thread->top != thread->home || !thread->home->stack)
            return -EINVAL;
        thread_start(thread, word[1]);
        return 0;
    case THREAD_RECALL:
        thread->recalled = true;
        thread->home->pc = RECALL_ADDRESS;
        return thread->top == thread->home;
    case THREAD_IS_INSIDE: {
        const struct frame *frame = word[1] < kernel_plan.domain_count ? thread->frames[word[1]] : NULL;
        return frame && frame->caller && frame->thread == thread && frame->domain->number == word[1];
    }
    case THREAD_UNWIND:
        return unwind(thread);
    case THREAD_REWIND:
        if (thread->interrupted)
            return -EINVAL;
        frame_rewind(thread->top);
        thread->interrupted = true;
        return 0;
    default:
        return -EINVAL;
    }
}
