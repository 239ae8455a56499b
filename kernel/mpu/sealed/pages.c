/* A sealed domain's pages lie in the pool, and it alone maps them. */
#include "../../sealed/seal.h"
#include "../formed.h"

bool seals_own_page(uintptr_t address) { return within(kernel_sealed_plan.pages, address); }

void seal_set_page(struct domain *domain, uintptr_t address, uint32_t access)
{
    map_set_access(domain->own_space, address, access);
}
