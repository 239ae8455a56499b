/* The build turns this file into offsets.inc, by which entry.S knows the C structures. */
#include "offsets.h"
#include "handlers/handler.h"

FOLLOWS(struct frame, caller, domain);
FOLLOWS(struct frame, domain, token);
FOLLOWS(struct frame, token, stack);
FOLLOWS(struct frame, bottom, room);
FOLLOWS(struct fpu_state, registers, status);
FOLLOWS(struct domain, space, gate_offset);
FOLLOWS(struct domain, slots, slot_count);
FOLLOWS(struct protection, thread_words, regions);
FOLLOWS(struct thread, level, top);
FOLLOWS(struct thread, id, frames);
FOLLOWS(struct scheduler, answered, access);
FOLLOWS(struct scheduler, access, frame);
FOLLOWS(struct scheduler, frame, interrupt_entry);

void define_offsets(void)
{
    DEFINE(FRAME_R0, -REGISTERS_BELOW * 4);
    DEFINE(FRAME_CALLER, offsetof(struct frame, caller));
    DEFINE(FRAME_DOMAIN, offsetof(struct frame, domain));
    DEFINE(FRAME_TOKEN, offsetof(struct frame, token));
    DEFINE(FRAME_STACK, offsetof(struct frame, stack));
    DEFINE(FRAME_BOTTOM, offsetof(struct frame, bottom));
    DEFINE(FRAME_REGION, offsetof(struct frame, stack_region));
    DEFINE(FRAME_FPU_ENABLE, offsetof(struct frame, fpu_enable));
    DEFINE(FRAME_FPU, offsetof(struct frame, fpu));
    DEFINE(FPU_STATUS, offsetof(struct fpu_state, status));
    DEFINE(FRAME_THREAD, offsetof(struct frame, thread));
    DEFINE(DOMAIN_SLOTS, offsetof(struct domain, slots));
    DEFINE(TABLE_ENTRY_BYTES, sizeof(table_entry));
    DEFINE(CAPABILITY_STRIDE, sizeof(struct capability));
    DEFINE(DOMAIN_NUMBER, offsetof(struct domain, number));
    DEFINE(SCHEDULER_FRAME, offsetof(struct scheduler, frame));
    DEFINE(THREAD_TOP, offsetof(struct thread, top));
    DEFINE(INTERRUPTED, (int32_t)LEVEL_INTERRUPTED);
    DEFINE(DOMAIN_GATE, offsetof(struct domain, gate_offset));
    DEFINE(THREAD_FRAMES, offsetof(struct thread, frames));
    DEFINE(THREAD_ID, offsetof(struct thread, id));
    DEFINE(HANDLER_STACK_TOP, sizeof handler_stack);
}
