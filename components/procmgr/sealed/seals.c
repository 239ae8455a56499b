/* The two steps that the kernel asks for before a sealed component may run again. */
#include "../extensions.h"
#include <kernel/seal.h>

static int set_state(const struct process *process, uint32_t state)
{
    return system_call4(plan_of(process)->domain_slot, DOMAIN_SET_STATE, state, 0, 0).status;
}

void seal_sweep(const struct process *process)
{
    while (is_sealed(domain_of(process)) && set_state(process, DOMAIN_SWEEP) == -EAGAIN) {
    }
}

/* One that has skipped its library has not told the kernel that it is ready. That must be its own fault. */
int seal_open(const struct process *process)
{
    return is_sealed(domain_of(process)) ? set_state(process, DOMAIN_OPEN) : 0;
}
