/* A client's window: what capmgr has mapped for it. */
#include "manager.h"

static struct extent *take_extent(struct client *client)
{
    struct extent *extent = client->freed;
    if (extent)
        client->freed = extent->next;
    else if (client->fresh_count > 0)
        extent = &client->fresh[--client->fresh_count];
    return extent;
}

struct extent *window_insert(struct client *client, uintptr_t physical, uint32_t pages, enum extent_kind kind)
{
    uintptr_t address = window_place(client, physical, pages);
    struct extent *extent = address ? take_extent(client) : NULL, **place = &client->mapped;
    if (!extent)
        return NULL;
    while (*place && (*place)->address < address)
        place = &(*place)->next;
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
