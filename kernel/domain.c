/* Operations on a protection domain. */
#include "platform.h"
#include <errno.h>

void domain_set_state(struct domain *domain, enum domain_state state)
{
    uint32_t entry = state == DOMAIN_OPEN ? domain->number : 0;
    domain->state = state;
    if (HAS(PREEMPTION_LOCKS) && state == DOMAIN_CLOSED)
        *domain->barred_by = NULL;
    domain->space = state == DOMAIN_CLOSED || barrer_of(domain) ? space_empty() : domain->own_space;
    domain->gate_offset = FRAMES_START + entry * sizeof(struct frame *);
}

int call_stop(const struct capability *target, uint32_t *word, struct frame *)
{
    if (is_sealed(target->domain) && word[0] == DOMAIN_SET_STATE)
        return seal_set_state(target->domain, word[1]);
    if (word[0] != DOMAIN_SET_STATE || word[1] > DOMAIN_CLOSED)
        return -EPERM;
    domain_set_state(target->domain, (enum domain_state)word[1]);
    return 0;
}
