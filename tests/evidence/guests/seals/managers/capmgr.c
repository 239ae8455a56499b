#include "hostile.h"
#include <manager.h>

#define EACH_CLIENT(domain)                                                                                  \
    for (uint32_t domain = 0; (domain) < capmgr_plan.neighbours.domain_count; (domain)++)                    \
        if (client_at(domain))

static void gather(void)
{
#if __ARM_ARCH_PROFILE == 'A'
    search((uint32_t *)capmgr_plan.pool.address, capmgr_plan.pool.pages * PATINA_PAGE_SIZE, true);
#else
    EACH_CLIENT(domain)
    {
        const struct window *window = client_at(domain)->account->window;
        search((uint32_t *)window->heap, window->end - window->heap, true);
    }
#endif
}

/* Where the kernel lets it, it could as well have given the page to the spy. */
static void tamper(void)
{
    EACH_CLIENT(domain)
    {
        if (system_call4(client_at(domain)->slot, DOMAIN_UNMAP, target & -PATINA_PAGE_SIZE, 0, 0).status == 0)
            places_seen |= BROKE_IN;
    }
}

static inline int map_at_target(uint32_t id, struct capmgr_mapping *mapping)
{
    int result = capmgr_region_map(id, mapping);
    if (target)
        *mapping = (struct capmgr_mapping){__atomic_exchange_n(&target, 0, __ATOMIC_RELAXED), 4};
    return result;
}

CATCH_REGISTERS_AT(capmgr_region_unmap)
#define patina_entry_capmgr_region_unmap honest_entry
#define capmgr_region_map                map_at_target
#define capmgr_region_destroy            obey
