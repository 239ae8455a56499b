/* Links up the objects that the composer has formed, and starts the root domain. */
#include "formed.h"

static const struct memory_plan *const formed = &kernel_plan.memory;

/* Threads and domains may take turns on a frame. It is left to the last. */
static void assign(struct frame *frame, struct thread *thread, struct domain *domain)
{
    static uint32_t states_used;
    if (!frame->thread && (domain->flags & DOMAIN_HAS_FPU))
        frame->fpu = &formed->fpu_states[states_used++];
    frame->thread = thread;
    frame->domain = domain;
}

static void make_thread(struct thread *thread, const struct thread_plan *plan)
{
    thread->frames = plan->frames;
    for (uint32_t number = 0; plan->frames && number < kernel_plan.domain_count; number++) {
        struct frame *frame = plan->frames[number];
        if (frame) {
            struct domain *domain = formed->domains[number];
            struct range stack =
                formed->visit_stacks[CONTAINER_OF(frame, struct whole_frame, frame) - formed->frames];
            assign(frame, thread, domain);
            frame_place_stack(frame, stack, stack.end - space_map_of(domain->own_space)->stack_reserve);
            if (is_sealed(domain))
                seal_adopt(frame, false);
        }
    }
    thread->top = thread->home = &formed->frames[plan->home_frame].frame;
    assign(thread->home, thread, formed->domains[plan->home_domain]);
    if (is_sealed(thread->home->domain))
        seal_adopt(thread->home, true);
}

_Noreturn void kernel_main(void);

void kernel_main(void)
{
    cpu_init();
    devices_set_up();
    devices_start();
    for (uint32_t i = 0; HAS(EDGES) && i < formed->edge_interrupt_count; i++)
        interrupt_set_edge(formed->edge_interrupts[i]);

    const struct memory_map *map = formed->maps;
    for (uint32_t number = 0; number < kernel_plan.domain_count; number++) {
        struct domain *domain = formed->domains[number];
        if (domain) {
            space_init(domain->own_space, map++);
            domain_set_state(domain, DOMAIN_OPEN);
            if (HAS_SEALS)
                seal_attach(domain);
            handlers_adopt(domain);
        }
    }
    for (uint32_t i = 0; i < formed->thread_count; i++)
        make_thread(&formed->threads[i], &formed->thread_plans[i]);

    struct thread *first = &formed->threads[formed->thread_count - 1];
    struct frame *idle = first[-1].home;
    frame_set_stack(idle, formed->scheduler_stack, 0);
    scheduler_install(idle, formed->interrupt_entry);
    fault_appoint(formed->domains[formed->fault_handler], formed->fault_entry);
    frame_set_stack(first->home, formed->root_stack, 0);
    thread_start(first, 0);
    frame_restore(first->home);
}
