/* A client's window: the addresses at which capmgr may map for it. An unmapped page follows every
 * extent, and so also guards the stack that may come next. The window is large enough that first fit
 * finds room for whatever the quota allows. */
#include "manager.h"

void map_frames(const struct client *client, uintptr_t address, struct frames frames, uint32_t access)
{
    uint32_t frame = frames.first;
    for (uint32_t page = 0; page < frames.count; page++, frame = capmgr_plan.next_frame[frame]) {
        require(system_call6(client->slot, DOMAIN_MAP, address + page * PATINA_PAGE_SIZE, SLOT_RAM,
                             capmgr_plan.pool_physical + frame * PATINA_PAGE_SIZE, access, 0)
                    .status == 0);
    }
}

void unmap_pages(const struct client *client, uintptr_t address, uint32_t pages)
{
    for (uint32_t page = 0; page < pages; page++)
        require(system_call4(client->slot, DOMAIN_UNMAP, address + page * PATINA_PAGE_SIZE, 0, 0).status ==
                0);
}

static struct extent *take_extent(struct client *client)
{
    struct extent *extent = client->freed;
    if (extent)
        client->freed = extent->next;
    else if (client->fresh_count > 0)
        extent = &client->fresh[--client->fresh_count];
    return extent;
}

struct extent *window_insert(struct client *client, uint32_t pages, enum extent_kind kind)
{
    uintptr_t address = client->window_start;
    struct extent **place = &client->mapped;
    for (; *place && ((*place)->address - address) / PATINA_PAGE_SIZE <= pages; place = &(*place)->next)
        address = (*place)->address + ((*place)->pages + 1) * PATINA_PAGE_SIZE;
    struct extent *extent =
        (client->window_end - address) / PATINA_PAGE_SIZE > pages ? take_extent(client) : NULL;
    if (!extent)
        return NULL;
    *extent = (struct extent){.next = *place, .address = address, .pages = pages, .kind = kind};
    return *place = extent;
}

struct extent *window_find(struct client *client, uintptr_t address, enum extent_kind kind)
{
    struct extent *extent = client->mapped;
    while (extent && extent->address < address)
        extent = extent->next;
    return extent && extent->address == address && extent->kind == kind ? extent : NULL;
}

void window_remove(struct client *client, struct extent *extent)
{
    unmap_pages(client, extent->address, extent->pages);
    struct extent **place = &client->mapped;
    while (*place != extent)
        place = &(*place)->next;
    *place = extent->next;
    extent->next = client->freed;
    client->freed = extent;
}
