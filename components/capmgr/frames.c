/* The pool of free frames. It is as large as all quotas together, and capmgr alone maps it. */
#include "manager.h"
#include <string.h>

static struct frames freed;
static uint32_t touched;

void *frame_contents(uint32_t frame) { return (void *)(capmgr_plan.pool_address + frame * PATINA_PAGE_SIZE); }

void frames_join(struct frames *chain, struct frames more)
{
    if (more.count == 0)
        return;
    if (chain->count == 0)
        chain->first = more.first;
    else
        capmgr_plan.next_frame[chain->last] = more.first;
    chain->last = more.last;
    chain->count += more.count;
}

void frames_give_back(struct frames frames) { frames_join(&freed, frames); }

static uint32_t take_one(void)
{
    lock(&ledger);
    uint32_t frame = freed.first;
    if (freed.count > 0) {
        freed.first = capmgr_plan.next_frame[frame];
        freed.count--;
    } else {
        require(touched < capmgr_plan.pool_pages);
        frame = touched++;
    }
    unlock(&ledger);
    return frame;
}

struct frames frames_take(uint32_t count)
{
    struct frames taken = {0};
    while (taken.count < count) {
        uint32_t frame = take_one();
        memset(frame_contents(frame), 0, PATINA_PAGE_SIZE);
        frames_join(&taken, (struct frames){frame, frame, 1});
    }
    return taken;
}
