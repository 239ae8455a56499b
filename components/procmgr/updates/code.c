/* What the rest of procmgr asks about a slot's code. */
#include "slots.h"

uint32_t slot_version(uint32_t domain)
{
    const struct slot *slot = slot_at(domain);
    return slot ? READ_ONCE(slot->present.version) : 0;
}

bool slot_lacks_main(const struct process *process)
{
    const struct slot *slot = slot_at(domain_of(process));
    return slot && !slot->present.has_main;
}

bool slot_wants_run(const struct process *process)
{
    const struct slot *slot = slot_at(domain_of(process));
    return slot && READ_ONCE(slot->wants_run);
}

bool slot_restarts(struct process *process, bool faulted)
{
    struct slot *slot = slot_at(domain_of(process));
    if (!slot)
        return false;
    bool fails = faulted && slot->state == SLOT_ON_TRIAL;
    if (!fails && !slot->is_being_replaced)
        return false;
    if (fails)
        slot->state = SLOT_FAILED;
    process->restarts_in_run = UINT32_MAX; /* The keeper counts this one, and `max_restarts` begins afresh. */
    return slot->wants_run = true;
}
