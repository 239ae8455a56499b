/* The build turns this file into offsets.inc, by which entry.S knows the C structures. */
#include "offsets.h"
#include "handlers/handler.h"

FOLLOWS(struct frame, pc, status);
FOLLOWS(struct frame, status, domain);
FOLLOWS(struct frame, domain, fpu_enable);
FOLLOWS(struct frame, fpu_enable, token);
FOLLOWS(struct frame, token, thread_pointer);
FOLLOWS(struct frame, thread_pointer, stack);
FOLLOWS(struct frame, stack, link);
FOLLOWS(struct frame, slots, slot_count);
FOLLOWS(struct fpu_state, registers, status);
FOLLOWS(struct fpu_handover, saved, owner);
FOLLOWS(struct domain, space, gate_offset);
FOLLOWS(struct thread, level, top);
FOLLOWS(struct scheduler, answered, access);
FOLLOWS(struct scheduler, access, frame);
FOLLOWS(struct scheduler, frame, interrupt_entry);

void define_offsets(void)
{
    DEFINE(FRAME_R0, -FRAME_REGISTER_COUNT * 4);
    DEFINE(FRAME_TOKEN, offsetof(struct frame, token));
    DEFINE(FRAME_FPU, offsetof(struct frame, fpu));
    DEFINE(FRAME_FPU_ENABLE, offsetof(struct frame, fpu_enable));
    DEFINE(HANDOVER_OWNER, offsetof(struct fpu_handover, owner));
    DEFINE(FRAME_SLOTS, offsetof(struct frame, slots));
    DEFINE(FRAME_THREAD, offsetof(struct frame, thread));
    DEFINE(FRAME_CALLER, offsetof(struct frame, caller));
    DEFINE(FRAME_CALL_PATH, offsetof(struct frame, call_path));
    DEFINE(FRAME_DOMAIN, offsetof(struct frame, domain));
    DEFINE(DOMAIN_GATE, offsetof(struct domain, gate_offset));
    DEFINE(NO_TABLE_NEEDED, ANY_ASID);
    DEFINE(FRAME_IP, (12 - FRAME_REGISTER_COUNT) * 4);
    DEFINE(DOMAIN_NUMBER, offsetof(struct domain, number));
    DEFINE(SCHEDULER_ALARM, offsetof(struct scheduler, alarm));
    DEFINE(THREAD_TOP, offsetof(struct thread, top));
    DEFINE(INTERRUPTED, (int32_t)LEVEL_INTERRUPTED);
    DEFINE(THREAD_ID, offsetof(struct thread, id));
    DEFINE(THREAD_FRAMES, offsetof(struct thread, frames));
    DEFINE(HANDLER_STACK_TOP, sizeof handler_stack);
}
