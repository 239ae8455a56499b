/* A client's private pages: single allocations, and its heap. */
#include "manager.h"

static bool charge(struct client *client, uint32_t pages)
{
    lock(&ledger);
    bool affordable = pages <= client->pages_left;
    if (affordable)
        client->pages_left -= pages;
    unlock(&ledger);
    return affordable;
}

static void refund(struct client *client, struct frames frames)
{
    lock(&ledger);
    frames_give_back(frames);
    client->pages_left += frames.count;
    unlock(&ledger);
}

int capmgr_pages_left(void) { return (int)READ_ONCE(client_at(caller_domain())->pages_left); }

int capmgr_alloc_pages(uint32_t pages, uint32_t *address)
{
    struct client *client = client_at(caller_domain());
    if (pages == 0)
        return -EINVAL;
    if (!charge(client, pages))
        return -ENOMEM;
    struct frames frames = frames_take(pages);

    lock(&client->lock);
    struct extent *extent = window_insert(client, pages, EXTENT_PAGES);
    if (extent) {
        extent->frames = frames;
        map_frames(client, extent->address, frames, ACCESS_WRITE);
        *address = extent->address;
    }
    unlock(&client->lock);
    if (extent)
        return 0;
    refund(client, frames);
    return -ENOMEM;
}

static int free_pages(struct client *client, uintptr_t address)
{
    struct frames frames = {0};
    lock(&client->lock);
    struct extent *extent = window_find(client, address, EXTENT_PAGES);
    if (extent) {
        frames = extent->frames;
        window_remove(client, extent);
    }
    unlock(&client->lock);
    refund(client, frames);
    return extent ? 0 : -EINVAL;
}

int capmgr_free_pages(uint32_t address) { return free_pages(client_at(caller_domain()), address); }

/* The heap's range is as large as the quota. */
int capmgr_heap_grow(uint32_t pages, uint32_t *start)
{
    struct client *client = client_at(caller_domain());
    if (!charge(client, pages))
        return -ENOMEM;
    struct frames frames = frames_take(pages);
    lock(&client->lock);
    map_frames(client, client->heap_start + client->heap.count * PATINA_PAGE_SIZE, frames, ACCESS_WRITE);
    frames_join(&client->heap, frames);
    unlock(&client->lock);
    *start = client->heap_start;
    return 0;
}

/* Its run is over, so no other thread is near its window. Only a faulted chanmgr leaves a ring there. */
void pages_drop(struct client *client)
{
    for (const struct extent *extent = client->mapped, *next; extent; extent = next) {
        next = extent->next;
        free_pages(client, extent->address);
    }
    unmap_pages(client, client->heap_start, client->heap.count);
    refund(client, client->heap);
    client->heap = (struct frames){0};
}
