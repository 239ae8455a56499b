#include "../../../sealed/seal.h"
#include "../registers.h"
#include "formed.h"

/* The kernel writes an exception frame for whatever it dispatches. No instruction ever runs on this stack. */
static _Alignas(2 * EXCEPTION_FRAME_BYTES) uint8_t nowhere[2 * EXCEPTION_FRAME_BYTES];

void frame_forget_stack(struct frame *frame)
{
    struct range stack = {(uintptr_t)nowhere, (uintptr_t)nowhere + sizeof nowhere};
    frame_place_stack(frame, stack, stack.end - sizeof(struct thread_header));
}
