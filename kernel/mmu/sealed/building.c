/* The kernel maps a sealed domain's memory itself, from its own plan. No capability covers those pages, so
 * not even the root domain ever has them. It is held to the plan in all else that it makes for the domain. */
#include "../../sealed/seal.h"
#include "../building.h"

bool seal_build(struct domain *domain)
{
    const struct seal_plan *plan = domain->seal->plan;
    if (domain->flags & ~(DOMAIN_HAS_FPU | DOMAIN_DRIVES | DOMAIN_WRITES_CODE))
        return false;
    domain->thread_entry = plan->code.start + TABLE_THREAD * TABLE_BRANCH_BYTES;
    domain->slots[SLOT_SEAL].call = call_seal;
    for (uint32_t i = 0; i < plan->mapping_count; i++) {
        if (!retype_mapping(domain, &plan->mappings[i]))
            return false;
    }
    return true;
}

bool seal_build_frame(struct frame *frame, bool is_home)
{
    const struct seal *seal = frame->domain->seal;
    if (!seal_adopt(frame, is_home))
        return false;
    return is_home || frame_set_stack(frame, seal->plan->visit_stacks[seal->visits_made - 1], 0);
}

bool seal_guard_invocation(struct capability *made)
{
    const struct seal_plan *plan = made->domain->seal->plan;
    uintptr_t offset = made->entry - plan->code.start, place = offset / TABLE_BRANCH_BYTES;
    if (offset % TABLE_BRANCH_BYTES != 0 || place == TABLE_THREAD || place >= plan->entry_count)
        return false;
    if (place == TABLE_INIT)
        *made = capability_of(call_sealed_init, made->domain, 0);
    else
        made->path = made->path == path_invoke_wide ? path_sealed_wide : path_sealed;
    return true;
}

bool seal_owns_address(const struct domain *domain, uintptr_t address)
{
    const struct range *own = domain->seal->plan->addresses;
    return within(own[0], address) || within(own[1], address);
}

/* Any other device might be a bus master, which would get past every seal. */
bool seals_allow_device(const struct domain *driver, uintptr_t physical)
{
    const struct granted_device *first = kernel_sealed_plan.devices;
    for (uint32_t count = kernel_sealed_plan.device_count; count > 0; count /= 2) {
        const struct granted_device *middle = first + count / 2;
        if (physical >= middle->range.end) {
            first = middle + 1;
            count--;
        } else if (physical >= middle->range.start) {
            return middle->driver == driver->number;
        }
    }
    return false;
}

void seal_set_page(struct domain *domain, uintptr_t address, uint32_t access)
{
    const struct seal_plan *plan = domain->seal->plan;
    if (access)
        space_map(domain->own_space, address, plan->pages_physical + (address - plan->pages.start), access,
                  false);
    else
        space_unmap(domain->own_space, address);
}
