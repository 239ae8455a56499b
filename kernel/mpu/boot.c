/* Links up the objects that the composer has formed, and starts the root domain. */
#include "formed.h"

static const struct memory_plan *const formed = &kernel_plan.memory;

static struct thread *thread_at(uint32_t index)
{
    return (struct thread *)((uintptr_t)formed->threads + index * formed->thread_bytes);
}

static void make_frames(void)
{
    struct fpu_state *unused_states = formed->fpu_states;
    for (uint32_t i = 0; i < formed->frame_plan_count; i++) {
        const struct frame_plan *plan = &formed->frame_plans[i];
        struct thread *thread = thread_at(plan->thread);
        struct domain *domain = formed->domains[plan->domain];
        struct frame *frame = &formed->frames[plan->frame].frame;
        if (!frame->thread) {
            frame->thread = thread;
            frame->domain = domain;
            frame->fpu = domain->flags & DOMAIN_HAS_FPU ? unused_states++ : NULL;
        }
        if (!thread->home) {
            thread->top = thread->home = frame;
        } else {
            thread->frames[plan->domain] = frame;
            struct range stack = formed->visit_stacks[plan->frame];
            frame_place_stack(frame, stack, stack.end - space_map_of(domain->own_space)->stack_reserve);
        }
    }
}

_Noreturn void kernel_main(void);

void kernel_main(void)
{
    cpu_init();
    devices_set_up();
    devices_start();
    for (uint32_t i = 0; i < formed->edge_interrupt_count; i++)
        interrupt_set_edge(formed->edge_interrupts[i]);

    for (uint32_t number = 0; number < kernel_plan.domain_count; number++) {
        struct domain *domain = formed->domains[number];
        if (domain) {
            space_init(domain->own_space, formed->maps[number]);
            domain_set_state(domain, DOMAIN_OPEN);
        }
    }
    make_frames();

    struct thread *first = thread_at(formed->thread_count - 2);
    struct frame *idle = thread_at(formed->thread_count - 1)->home;
    frame_set_stack(idle, formed->scheduler_stack, 0);
    scheduler_install(idle, formed->interrupt_entry);
    fault_appoint(formed->domains[formed->fault_handler], formed->fault_entry);
    frame_set_stack(first->home, formed->root_stack, 0);
    thread_start(first, 0);
    frame_restore(first->home);
}
