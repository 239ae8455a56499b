/* A sealed frame in the hands of the fault handler.
 *
 * A trap stops a frame at any instruction. The handler could rewind it from there, or return to it with
 * registers of its choice. So the frame is disarmed, and only FAULT_RESUME puts its pc back. */
#include "seal.h"
#include <errno.h>

/* The compiler probes a large frame a page at a time, below a guard of one page. */
#define NEAR_THE_STACK (2 * 4096u)

static bool is_near(uintptr_t address, uintptr_t other, uintptr_t distance)
{
    return address - other + distance <= 2 * distance;
}

/* A jump to a wild address could tell what a register held. */
static uintptr_t if_code(const struct frame *frame, uintptr_t pc)
{
    return within(frame->domain->seal->plan->code, pc) ? pc & ~HELD_FOR_GOOD : 0;
}

/* One that has been made to run disarmed must not be taken for a thread that comes home. */
void seal_before_trap(struct frame *frame)
{
    if (frame == frame->thread->home && is_near(frame->pc, DISARMED_ADDRESS, sizeof(uint32_t)))
        frame->thread->home_pc = 0;
}

void seal_trap(struct frame *frame, enum fault_cause *cause, uintptr_t *address)
{
    bool is_unmapped = *cause == FAULT_READ_UNMAPPED || *cause == FAULT_WRITE_UNMAPPED;
    if (is_unmapped && is_near(*address, frame_stack_pointer(frame), NEAR_THE_STACK))
        *cause = FAULT_STACK_OVERFLOW;
    if (*cause == FAULT_BARRED || *cause == FAULT_CAME_HOME) {
        frame->held_pc = frame->pc & ~HELD_FOR_GOOD;
        *address = *cause == FAULT_BARRED ? *address : 0;
    } else {
        *address = if_code(frame, frame_pc(frame));
        frame->held_pc = *address | HELD_FOR_GOOD;
    }
    frame->pc = DISARMED_ADDRESS;
}

/* Meanwhile the scheduler may have killed the thread, or have asked to hear when it comes home. */
void seal_resume(struct frame *frame)
{
    struct thread *thread = frame->thread;
    if (frame->held_pc & HELD_FOR_GOOD)
        return;
    if (frame->pc == DISARMED_ADDRESS)
        frame->pc = frame->held_pc;
    else if (frame == thread->home && thread->home_pc == DISARMED_ADDRESS)
        thread->home_pc = frame->held_pc;
    frame->held_pc = 0;
}

/* Where it stands is told only of a frame that will never go on. Else a manager could watch it run. */
int seal_inspect(const struct frame *frame, uint32_t *word)
{
    bool has_ended = frame->domain->state == DOMAIN_CLOSED;
    uintptr_t pc = has_ended ? if_code(frame, frame_pc(frame)) : 0;
    if (!pc && (has_ended || (frame->held_pc & HELD_FOR_GOOD)))
        pc = if_code(frame, frame->held_pc);
    bool is_register = word[0] == FAULT_REGISTER;
    word[1] = !is_register                 ? 0
              : word[2] == REGISTER_PC     ? pc
              : word[2] == REGISTER_DOMAIN ? frame->domain->number
                                           : 0;
    return is_register && (word[2] == REGISTER_PC || word[2] == REGISTER_DOMAIN) ? 0 : -EPERM;
}
