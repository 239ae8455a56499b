/* Filling a domain: its pages, its capabilities and its role. */
#include "building.h"
#include <errno.h>

/* A range of physical memory. It has no operations of its own: it is shown to DOMAIN_MAP. */
int call_memory(const struct capability *, uint32_t *, struct frame *) { return -EINVAL; }

static bool may_map_at(const struct capability *target, uintptr_t address)
{
    if (address % PAGE_SIZE != 0 || !within((struct range){USER_START, USER_END}, address))
        return false;
    if (is_sealed(target->domain) && seal_owns_address(target->domain, address))
        return false;
    return (target->rights & RIGHT_BUILD) ||
           ((target->rights & RIGHT_WINDOW) && within(target->domain->window, address));
}

/* Only the image executes, and only the rest can be written: W^X holds through any alias. */
static uint32_t access_allowed(uintptr_t physical)
{
    if (within(kernel_plan.memory.image, physical))
        return ACCESS_READ | ACCESS_EXECUTE;
    if (within(kernel_plan.memory.ram, physical))
        return ACCESS_READ | ACCESS_WRITE | ACCESS_UNCACHED;
    for (uint32_t i = 0; i < kernel_plan.memory.kept_count; i++) {
        if (within(kernel_plan.memory.kept[i], physical))
            return 0;
    }
    return ACCESS_READ | ACCESS_WRITE;
}

/* A slot's code is the exception: one domain runs it and another writes it. No mapping does both. */
static bool is_allowed(const struct domain *domain, uintptr_t physical, uint32_t access)
{
    if (is_sealed(domain) && (access & ACCESS_EXECUTE))
        return false;
    if (HAS_SEALS && within(kernel_plan.memory.devices, physical) && !seals_allow_device(domain, physical))
        return false;
#ifdef WITH_UPDATES
    if (within(kernel_plan.memory.slot_code, physical) && access == (ACCESS_READ | ACCESS_EXECUTE))
        return true;
#endif
    return !(access & ~access_allowed(physical));
}

static int map(const struct capability *target, const uint32_t *word, const struct frame *caller)
{
    const struct capability *memory = capability_find(caller, word[2], call_memory);
    uintptr_t address = word[1], physical = word[3];
    uint32_t access = word[4] | ACCESS_READ;
    if (!memory || !may_map_at(target, address) || physical % PAGE_SIZE != 0 ||
        !within((struct range){memory->start, memory->end}, physical) ||
        !is_allowed(target->domain, physical, access))
        return -EPERM;
    return space_map(target->domain->own_space, address, physical, access,
                     within(kernel_plan.memory.devices, physical));
}

static int scheduler_appoint(struct domain *domain, uintptr_t interrupt_entry, uintptr_t stack)
{
    if (!(domain->flags & DOMAIN_IS_RESIDENT))
        return -EINVAL;
    /* Never dispatched: it only absorbs the state that an interrupt saves while the CPU idles. */
    struct thread *idler = retype_thread(domain);
    if (!idler)
        return -ENOMEM;
    idler->home->stack = idler->home->thread_pointer = stack;
    idler->home->call_path = path_from_scheduler;
    scheduler_install(idler->home, interrupt_entry);
    return 0;
}

static int build(struct domain *domain, const uint32_t *word, const struct frame *caller)
{
    switch (word[0]) {
    case DOMAIN_SET_WINDOW:
        domain->window = (struct range){word[1], word[2]};
        return 0;
    case DOMAIN_GRANT:
        return capability_grant(domain, word[1], caller, &word[2]);
    case DOMAIN_DROP:
        if (word[1] >= domain->slot_count)
            return -EINVAL;
        domain->slots[word[1]] = capability_of(call_nothing, NULL, 0);
        return 0;
    case DOMAIN_SCHEDULES:
        return scheduler_appoint(domain, word[1], word[2]);
    case DOMAIN_HANDLES:
        if (is_sealed(domain))
            return -EPERM;
        fault_appoint(domain, word[1]);
        return 0;
    default:
        return -EINVAL;
    }
}

int call_domain(const struct capability *target, uint32_t *word, struct frame *caller)
{
    switch (word[0]) {
    case DOMAIN_SET_STATE:
        return target->rights & RIGHT_STOP ? call_stop(target, word, caller) : -EPERM;
    case DOMAIN_MAP:
        return map(target, word, caller);
    case DOMAIN_UNMAP:
        if (!may_map_at(target, word[1]))
            return -EPERM;
        space_unmap(target->domain->own_space, word[1]);
        return 0;
    default:
        return target->rights & RIGHT_BUILD ? build(target->domain, word, caller) : -EPERM;
    }
}
