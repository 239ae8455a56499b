/* Shared regions, named and unnamed. */
#include "manager.h"

#define ALL_RIGHTS (PATINA_READ | PATINA_WRITE)

/* With `ledger` held. A client that has no rights cannot tell the region from none. */
static struct shared *find_region(uint32_t id, uint32_t domain)
{
    struct shared *region = handle_at(&capmgr_plan.regions, id);
    return region->handle.id == id && region->is_open && holding_of(region, domain)->rights ? region : NULL;
}

/* With `ledger` held. The name is taken from here on, though the region is not open yet. */
static int reserve_region(struct shared **reserved, uint32_t creator, uint32_t name, uint32_t pages)
{
    struct shared *region = handle_take(&capmgr_plan.regions, &region_pool, creator);
    if (!region)
        return -ENOMEM;
    *region = (struct shared){
        .handle = region->handle, .pages = pages, .name = (uint16_t)name, .is_free = creator == OWN_DOMAIN};
    int error = shared_hold(region, creator, HOLD_TO_KEEP);
    if (error) {
        handle_give_back(&region_pool, &region->handle);
        return error;
    }
    if (name != CAPMGR_UNNAMED)
        capmgr_plan.names[name].region = region;
    *reserved = region;
    return 0;
}

/* Called with `ledger` held, which it releases. */
static void destroy_and_unlock(struct shared *region)
{
    uint32_t creator = region->handle.owner;
    region->is_open = false;
    if (region->name != CAPMGR_UNNAMED)
        capmgr_plan.names[region->name].region = NULL;
    unlock(&ledger);
    shared_release(region, creator, HOLD_TO_KEEP);
}

static int create_region(uint32_t creator, uint32_t name, uint32_t pages)
{
    struct shared *region = NULL;
    bool named = name != CAPMGR_UNNAMED;
    lock(&ledger);
    int error =
        named && capmgr_plan.names[name].region ? -EEXIST : reserve_region(&region, creator, name, pages);
    unlock(&ledger);
    if (error)
        return error;

    for (uint32_t domain = 0; domain < capmgr_plan.neighbours.domain_count; domain++) {
        uint8_t unnamed_rights = domain == creator ? ALL_RIGHTS : 0;
        holding_of(region, domain)->rights = named ? capmgr_plan.names[name].rights[domain] : unnamed_rights;
    }
    error = frames_take(&region->frames, creator, pages, FOR_SHARING);
    if (error) {
        lock(&ledger);
        destroy_and_unlock(region);
        return error;
    }
    int id = (int)region->handle.id;
    thread_fence();
    WRITE_ONCE(region->is_open, true);
    return id;
}

void regions_init(void)
{
    region_pool.count = capmgr_plan.region_count;
    for (uint32_t name = 0; name < capmgr_plan.name_count; name++) {
        if (capmgr_plan.names[name].pages > 0)
            require(create_region(OWN_DOMAIN, name, capmgr_plan.names[name].pages) > 0);
    }
}

static int check_name(uint32_t name, uint32_t rights)
{
    if (name >= capmgr_plan.name_count)
        return -ENOENT;
    return capmgr_plan.names[name].rights[caller_domain()] & rights ? 0 : -EPERM;
}

int capmgr_region_create(uint32_t name, uint32_t pages)
{
    int error = name == CAPMGR_UNNAMED ? 0 : check_name(name, PATINA_WRITE);
    if (error)
        return error;
    return pages > 0 ? create_region(caller_domain(), name, pages) : -EINVAL;
}

int capmgr_region_find(uint32_t name, uint32_t rights)
{
    int result = check_name(name, rights);
    if (result)
        return result;
    lock(&ledger);
    const struct shared *region = capmgr_plan.names[name].region;
    result = region && region->is_open ? (int)region->handle.id : -ENOENT;
    unlock(&ledger);
    return result;
}

static int share_region(struct shared *region, uint32_t component, uint32_t rights)
{
    if (!region)
        return -EBADF;
    if (rights == 0 || (rights & ~ALL_RIGHTS))
        return -EINVAL;
    int other = neighbour_find(&capmgr_plan.neighbours, caller_domain(), component);
    if (other < 0)
        return other;
    if (region->handle.owner != caller_domain() || region->name != CAPMGR_UNNAMED)
        return -EPERM;
    holding_of(region, (uint32_t)other)->rights |= (uint8_t)(rights | PATINA_READ);
    return 0;
}

int capmgr_region_share(uint32_t id, uint32_t component, uint32_t rights)
{
    lock(&ledger);
    int error = share_region(find_region(id, caller_domain()), component, rights);
    unlock(&ledger);
    return error;
}

static bool may_destroy(const struct shared *region, uint32_t domain)
{
    if (region->name == CAPMGR_UNNAMED)
        return region->handle.owner == domain;
    return !region->is_free && (holding_of(region, domain)->rights & PATINA_WRITE);
}

int capmgr_region_destroy(uint32_t id)
{
    lock(&ledger);
    struct shared *region = find_region(id, caller_domain());
    if (region && may_destroy(region, caller_domain())) {
        destroy_and_unlock(region);
        return 0;
    }
    unlock(&ledger);
    return region ? -EPERM : -EBADF;
}

int capmgr_region_map(uint32_t id, struct capmgr_mapping *mapping)
{
    uint32_t domain = caller_domain();
    lock(&ledger);
    struct shared *region = find_region(id, domain);
    int error = region ? shared_hold(region, domain, HOLD_TO_MAP) : -EBADF;
    unlock(&ledger);
    if (error)
        return error;

    mapping->bytes = region->pages * PATINA_PAGE_SIZE;
    mapping->address =
        shared_map(region, domain, holding_of(region, domain)->rights & PATINA_WRITE ? ACCESS_WRITE : 0);
    if (mapping->address)
        return 0;
    shared_release(region, domain, HOLD_TO_MAP);
    return -ENOMEM;
}

int capmgr_region_unmap(uint32_t address)
{
    struct client *client = client_at(caller_domain());
    lock(&client->lock);
    const struct extent *extent = window_find(client, address, EXTENT_REGION);
    struct shared *region = extent ? extent->shared : NULL;
    unlock(&client->lock);
    if (!region || !shared_unmap(region, caller_domain()))
        return -EINVAL;
    shared_release(region, caller_domain(), HOLD_TO_MAP);
    return 0;
}

void regions_drop(uint32_t domain)
{
    for (uint32_t index = 0; index < READ_ONCE(region_pool.touched); index++) {
        struct shared *region = handle_at(&capmgr_plan.regions, index);
        while (READ_ONCE(holding_of(region, domain)->maps) > 0 && shared_unmap(region, domain))
            shared_release(region, domain, HOLD_TO_MAP);

        lock(&ledger);
        if (region->is_open && region->name == CAPMGR_UNNAMED)
            holding_of(region, domain)->rights = 0;
        if (region->is_open && region->handle.owner == domain)
            destroy_and_unlock(region);
        else
            unlock(&ledger);
    }
}
