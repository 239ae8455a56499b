/* Rows of frames. A client's lock guards the search in its window. */
#include "../manager.h"
#include <rows/rows.h>

struct lock ledger;

static uint8_t *use_of(uint32_t frame)
{
    return &capmgr_plan.pool.uses[frame - capmgr_plan.pool.first_frame];
}
void *frame_contents(uint32_t frame) { return (void *)(frame * PATINA_PAGE_SIZE); }
uintptr_t frames_physical(struct frames frames) { return frames.first * PATINA_PAGE_SIZE; }

uint32_t stack_pages(uint32_t pages) { return pages_of_one_region(pages); }

static uint32_t find_row(uint32_t domain, uint32_t count, enum use use)
{
    static uint32_t boot_objects_made;
    if (!HAS(PURCHASES) || domain < DOMAIN_FIRST_APPLICATION)
        return capmgr_plan.pool.boot_objects[boot_objects_made++] / PATINA_PAGE_SIZE;

    struct client *client = client_at(domain);
    const struct window *window = client->account->window;
    lock(&client->lock);
    uint32_t first = use == FOR_HEAP      ? extend_heap(window->heap, window->sharing, count)
                     : use == FOR_SHARING ? take_row(window->sharing, window->end, count, 0)
                                          : take_row(window->heap, window->sharing, count,
                                                     use == FOR_STACK ? window->guard_pages : 0);
    unlock(&client->lock);
    return first;
}

int frames_take(struct frames *taken, uint32_t domain, uint32_t count, enum use use)
{
    uint32_t first = find_row(domain, count, use);
    *taken = (struct frames){first, first ? count : 0};
    memset(frame_contents(first), 0, taken->count * PATINA_PAGE_SIZE);
    return first ? 0 : -ENOSPC;
}

/* Only the heap is ever joined, and its rows touch. */
void frames_join(struct frames *chain, struct frames more)
{
    if (chain->count == 0 || more.first < chain->first)
        chain->first = more.first;
    chain->count += more.count;
}

void frames_give_back(struct frames frames)
{
    if (frames.count > 0)
        give_row_back(frames.first, frames.count, capmgr_plan.pool.first_frame);
}

uintptr_t window_place(const struct client *, uintptr_t physical, uint32_t) { return physical; }

void map_frames(const struct client *client, uintptr_t, struct frames frames, uint32_t access)
{
    for (; frames.count > 0; frames.count--, frames.first++)
        map_page(client, frames_physical(frames), SLOT_RAM, frames_physical(frames), access);
}
