/* How an application's runs and threads begin. */
#include <component/lifecycle.h>
#include <kernel/seal.h>
#include <runtime/runtime.h>
#include <stdlib.h>

extern void (*const __init_array_start[])(void), (*const __init_array_end[])(void);

int main(int argument_count, char **arguments) __attribute__((weak));
int patina_init(void) __attribute__((weak));
void patina_client_ended(patina_component_t client) __attribute__((weak));

/* Stacks are no part of the image, so they still name the visitors of the last run. */
static void forget_visitors(void)
{
    const struct runtime_plan *plan = &patina_runtime_plan;
    uint32_t id = own_thread_id();
    for (uint32_t i = 0; i < plan->visitor_stacks.count; i++)
        *(uint32_t *)plan->visitor_stacks.each[i] = 0;
    if (plan->main_stack)
        ((struct thread_header *)plan->main_stack)->preemption_locks = 0;
    thread_adopt_stack(id);
}

int patina_runtime_init(void)
{
    forget_visitors();
    if (SEALED)
        seal_begin();
    int error = libc_init();
    if (error)
        return error;
    for (size_t i = 0; i < (size_t)(__init_array_end - __init_array_start); i++)
        __init_array_start[i]();
    error = patina_init ? patina_init() : 0;
    CALL_HOOK(flush_line);
    if (SEALED && !error)
        system_call4(SLOT_SEAL, SEAL_READY, 0, 0, 0);
    return error;
}

int patina_runtime_client_ended(uint32_t domain, uint32_t)
{
    if (patina_client_ended)
        patina_client_ended((patina_component_t){component_id(domain)});
    CALL_HOOK(flush_line);
    return 0;
}

static __attribute__((used)) _Noreturn void thread_begin(void)
{
    if ((uintptr_t)thread_pointer() != patina_runtime_plan.main_stack)
        patina_thread_exit(hooks.run_thread());
    tls_fill(patina_runtime_plan.main_stack);
    CALL_HOOK(paint_stack, patina_runtime_plan.main_stack_bottom, patina_runtime_plan.main_stack);
    exit(main(0, (char *[]){NULL}));
}

ENTRY(patina_runtime_thread_entry, PROLOGUE_MANAGER, thread_begin)
