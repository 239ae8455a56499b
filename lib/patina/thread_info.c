/* What a thread is doing, and how much of its stack it has used. Stacks are painted only in a component that
 * can ask, or where another can. */
#include "thread_record.h"
#include <runtime/runtime.h>

/* For the painter's own frame, when it paints the stack that it runs on. */
#define PAINTER_BYTES 64

static void paint_stack(uintptr_t bottom, uintptr_t top)
{
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    if (here > bottom && here <= top)
        top = here - PAINTER_BYTES;
    for (volatile uint32_t *word = (uint32_t *)bottom; (uintptr_t)word < top; word++)
        *word = STACK_PAINT;
}

void patina_runtime_start_painting(void) { hooks.paint_stack = paint_stack; }

/* Before the application's constructors, which may create threads. */
static void (*const painting_constructor)(void)
    __attribute__((used, section(".init_if_used"))) = patina_runtime_start_painting;

int patina_thread_get_info(patina_thread_t thread, patina_thread_info_t *info)
{
    KEEP_WITH_CODE(painting_constructor);
    /* A thread's stack is freed only under this lock. */
    libc_lock();
    uint32_t priority;
    int state = thread_exists(thread) ? sched_thread_describe(thread.id, &priority) : -EBADF;
    if (state >= 0 && info) {
        const struct runtime_plan *plan = &patina_runtime_plan;
        const struct thread_record *record = thread_record_of(thread.id);
        uintptr_t bottom = record->stack ? record->stack : plan->main_stack_bottom;
        uintptr_t top = record->stack ? bottom + record->stack_bytes : plan->main_stack + plan->tls.reserve;
        const volatile uint32_t *word = (uint32_t *)bottom;
        while ((uintptr_t)word < top && *word == STACK_PAINT)
            word++;
        *info = (patina_thread_info_t){(patina_thread_state_t)state, priority, top - bottom,
                                       top - (uintptr_t)word};
    }
    libc_unlock();
    return state < 0 ? state : info ? 0 : -EINVAL;
}
