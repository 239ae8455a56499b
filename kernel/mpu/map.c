/* What a domain may reach: areas that the composer placed, and pages of the pool that a manager maps. */
#include "formed.h"
#include <errno.h>

static const struct area *area_at(const struct memory_map *map, uintptr_t address)
{
    const struct area *first = map->areas;
    for (uint32_t count = map->area_count; count > 0; count /= 2) {
        const struct area *middle = first + count / 2;
        if (address >= middle->range.end) {
            first = middle + 1;
            count--;
        } else if (address >= middle->range.start) {
            return middle;
        }
    }
    return NULL;
}

static void set_bit(uint8_t *bits, size_t index, bool value)
{
    bits[index / 8] = (uint8_t)((bits[index / 8] & ~(1u << index % 8)) | (uint32_t)value << index % 8);
}

const struct area *map_find(const struct memory_map *map, uintptr_t address)
{
    const struct area *area = area_at(map, address);
    if (!area || !area->is_switched)
        return area;
    size_t index = (size_t)(area - map->areas);
    return map->mapped[index / 8] >> index % 8 & 1 ? area : NULL;
}

uint8_t *map_page_group(const struct memory_map *map, uintptr_t address)
{
    struct range pool = kernel_plan.memory.pool;
    if (!HAS(POOL) || !map->pool->pages || !within(pool, address))
        return NULL;
    return &map->pool->pages[(address - pool.start) / (PAGES_IN_GROUP * PAGE_SIZE) * 2];
}

/* The kernel writes to a stack, so it must be memory that can never become another domain's. */
struct range map_stack(const struct memory_map *map, uintptr_t pointer, uintptr_t bottom)
{
    struct range made = {bottom, pointer + map->stack_reserve};
    const struct area *area = bottom ? NULL : area_at(map, pointer);
    if (area && area->kind == AREA_STACK && area->range.end == made.end)
        return area->range;
    bool is_own = HAS(POOL) && within(map->pool->own, bottom) && bottom < pointer && pointer < made.end &&
                  made.end <= map->pool->own.end;
    return is_own ? made : (struct range){0, 0};
}

/* An area comes and goes as a whole, with the access that the composer gave it. */
static int set_access(struct space space, uintptr_t address, uint32_t access)
{
    const struct memory_map *map = space_map_of(space);
    uint8_t *group = map_page_group(map, address);
    if (group) {
        set_bit(&group[0], address / PAGE_SIZE % PAGES_IN_GROUP, access & ACCESS_READ);
        set_bit(&group[1], address / PAGE_SIZE % PAGES_IN_GROUP, access & ACCESS_WRITE);
        space_forget(space, address);
        return 0;
    }
    const struct area *area = area_at(map, address);
    if (!area || !area->is_switched)
        return -EPERM;
    if (address != area->range.start)
        return 0;
    set_bit(map->mapped, (size_t)(area - map->areas), access);
    space_forget(space, address);
    space_load(space, address, false);
    return 0;
}

#ifdef WITH_SEALED
void seal_set_page(struct domain *domain, uintptr_t address, uint32_t access)
{
    set_access(domain->own_space, address, access);
}
#endif

int call_domain(const struct capability *target, uint32_t *word, struct frame *)
{
    if (word[0] != DOMAIN_MAP && word[0] != DOMAIN_UNMAP)
        return -EPERM;
    if (HAS_SEALS && seals_own_page(word[1]))
        return -EPERM;
    return set_access(target->domain->own_space, word[1], word[0] == DOMAIN_MAP ? word[4] | ACCESS_READ : 0);
}
