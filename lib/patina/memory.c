#include <runtime/runtime.h>
#include <stubs/capmgr.h>

size_t patina_mem_available(void)
{
    CALL_HOOK(reclaim_stacks);
    return (size_t)PRIVATE(pages_left)() * PATINA_PAGE_SIZE;
}

int patina_mem_alloc_pages(void **address, size_t pages)
{
    uint32_t got;
    CALL_HOOK(reclaim_stacks);
    int error = PRIVATE(alloc_pages)(pages, &got);
    if (!error)
        *address = (void *)got;
    return error;
}

int patina_mem_free_pages(void *address) { return PRIVATE(free_pages)((uintptr_t)address); }

static int create_region(uint32_t *id, uint32_t name, size_t pages)
{
    CALL_HOOK(reclaim_stacks);
    return store_id(id, capmgr_region_create(name, pages));
}

int patina_mem_shared_create_anon(patina_region_t *region, size_t pages)
{
    return create_region(&region->id, CAPMGR_UNNAMED, pages);
}

int patina_mem_shared_create_named(const char *name, size_t pages)
{
    const struct runtime_name *found;
    int error = name_find(name, KIND_REGION, &found);
    return error ? error : create_region(&(uint32_t){0}, found->index, pages);
}

int patina_mem_shared_share(patina_region_t region, patina_component_t with, unsigned rights)
{
    return capmgr_region_share(region.id, with.id, rights);
}

int patina_mem_shared_destroy_anon(patina_region_t region) { return capmgr_region_destroy(region.id); }

int patina_mem_shared_map_anon(patina_region_t region, void **address, size_t *size)
{
    struct capmgr_mapping mapping;
    CALL_HOOK(reclaim_stacks);
    int error = capmgr_region_map(region.id, &mapping);
    if (error)
        return error;
    check_shared(mapping.address, mapping.bytes);
    *address = (void *)mapping.address;
    if (size)
        *size = mapping.bytes;
    return 0;
}

static int find_region(patina_region_t *region, const char *name, unsigned rights)
{
    const struct runtime_name *found;
    int error = name_find(name, KIND_REGION, &found);
    return error ? error : store_id(&region->id, capmgr_region_find(found->index, rights));
}

int patina_mem_shared_destroy_named(const char *name)
{
    patina_region_t region;
    int error = find_region(&region, name, PATINA_WRITE);
    return error ? error : gone_by_name(patina_mem_shared_destroy_anon(region));
}

int patina_mem_shared_map_named(const char *name, void **address, size_t *size)
{
    patina_region_t region;
    int error = find_region(&region, name, PATINA_READ);
    return error ? error : gone_by_name(patina_mem_shared_map_anon(region, address, size));
}

int patina_mem_shared_unmap(void *address) { return capmgr_region_unmap((uintptr_t)address); }
