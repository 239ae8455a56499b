/* What the handler of faults may learn of a thread that is not running, and has raised none. */
#include "platform.h"

/* Any word will do that is an unlikely first argument. */
#define VISIT_MARK 0x9E3779B9u

/* An invocation's results replace its first argument, so the caller's saved copy of that is free, and the
 * next invocation writes it anew. So a mark there lasts for one visit, and costs no invocation anything. */
static int mark_visit(const struct frame *visit)
{
    /* What the handler's own visit came from may have trapped, and then still needs that register. */
    if (!visit || (is_sealed(visit->caller->domain) && is_fault_handler(visit->domain)))
        return VISIT_NONE;
    uint32_t *argument = &frame_registers(visit->caller)[0], before = *argument;
    *argument = VISIT_MARK;
    return before == VISIT_MARK ? VISIT_SAME : VISIT_NEW;
}

int thread_inspect(const struct thread *thread, uint32_t *word)
{
    if (word[0] == FAULT_MARK_VISIT)
        return mark_visit(thread_visit(thread, word[1]));
    if (word[0] == FAULT_REGISTER && word[2] == REGISTER_THREAD) {
        word[1] = thread->id;
        return 0;
    }
    struct frame *frame = thread->top;
    for (int left = FAULT_DEPTH_LIMIT; left > 0 && frame && frame->domain->number < word[3]; left--)
        frame = frame->caller;
    return frame_inspect(frame, word);
}
