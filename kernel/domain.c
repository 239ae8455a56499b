/* Operations on a protection domain. */
#include "platform.h"
#include <errno.h>

void domain_set_state(struct domain *domain, enum domain_state state)
{
    uint32_t entry = state == DOMAIN_OPEN ? domain->number : 0;
    domain->state = state;
    if (state == DOMAIN_CLOSED)
        domain->barred_by = NULL;
    domain->space = state == DOMAIN_CLOSED || domain->barred_by ? space_empty() : domain->own_space;
    domain->gate_offset = offsetof(struct thread, frames) + entry * sizeof(struct frame *);
}

int call_domain(const struct capability *target, uint32_t *word, struct frame *caller)
{
    if (word[0] != DOMAIN_SET_STATE)
        return domain_change(target, word, caller);
    if (!(target->rights & RIGHT_STOP) || word[1] > DOMAIN_CLOSED)
        return -EPERM;
    domain_set_state(target->domain, (enum domain_state)word[1]);
    return 0;
}
