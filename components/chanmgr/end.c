/* Opening and closing the ends of channels. Only an end's `holder` changes its `closed` word, so
 * those changes cannot overtake each other. */
#include "manager.h"
#include <stubs/rings.h>
#include <stubs/sources.h>

#define SIDE_OFFSET(role, member) ((role) * sizeof(struct ring_side) + offsetof(struct ring_side, member))

static void set_closed(uint32_t index, enum ring_role role, bool closed)
{
    capmgr_ring_header(index, SIDE_OFFSET(role, closed), true, closed);
}

static uint32_t position_of(uint32_t index, enum ring_role role)
{
    return (uint32_t)capmgr_ring_header(index, SIDE_OFFSET(role, position), false, 0);
}

static int reserve_end(struct channel *channel, uint32_t role)
{
    if (!channel)
        return -EBADF;
    if (role > RING_RECEIVER || !(*rights_of(channel, caller_domain()) & 1u << role))
        return -EPERM;
    struct end *end = end_of(channel, role);
    return end->holder ? -EBUSY : channel_hold(channel, &end->holder, caller_domain());
}

int chanmgr_open(uint32_t id, uint32_t role, struct chanmgr_ring *ring)
{
    lock(&channels_lock);
    struct channel *channel = channel_find(id, caller_domain());
    int result = reserve_end(channel, role);
    unlock(&channels_lock);
    if (result)
        return result;

    uint32_t index = channel_index(channel);
    struct end *end = end_of(channel, role);
    *ring = (struct chanmgr_ring){0, channel->message_size, channel->depth};
    result = capmgr_ring_open(index, caller_domain(), &ring->address);
    if (result == 0) {
        set_closed(index, role, false);
        handle_issue(&chanmgr_plan.ends, index * 2 + role, 0);
        require(sched_bind(end->handle.id, caller_domain()) == 0);
        result = (int)end->handle.id;
    }

    lock(&channels_lock);
    if (result > 0) {
        end->handle.owner = caller_domain();
        end->kept_for = 0;
    } else {
        channel_release(channel, &end->holder);
    }
    unlock(&channels_lock);
    return result;
}

/* The end of a component that restarts stays open. But the fault may have come between its last message
 * and the wake-up for it, if that message ended the ring's being empty, or full. */
static void tell_peer(uint32_t id, bool closed)
{
    const struct channel *channel = channel_of_end(id);
    uint32_t index = channel_index(channel);
    set_closed(index, role_of_end(id), closed);
    uint32_t lead = position_of(index, RING_SENDER) - position_of(index, RING_RECEIVER);
    uint32_t at_edge = role_of_end(id) == RING_SENDER ? 1 : channel->depth - 1;
    if (closed || lead == at_edge || lead + 2 * channel->depth == at_edge)
        sched_fire_peer(id);
}

static int close_end(uint32_t id, uint32_t domain, bool restarting)
{
    lock(&channels_lock);
    struct end *end = handle_find(&chanmgr_plan.ends, id, domain);
    if (end)
        end->handle.owner = 0;
    unlock(&channels_lock);
    if (!end)
        return -EBADF;

    struct channel *channel = channel_of_end(id);
    /* Only a channel that still has its name can be opened again by the next run. */
    bool kept = restarting && channel->name != CHANMGR_UNNAMED && READ_ONCE(channel->is_open);
    sched_unbind(id);
    tell_peer(id, !kept);
    capmgr_ring_close(channel_index(channel), domain);

    lock(&channels_lock);
    end->kept_for = kept ? domain : 0;
    channel_release(channel, &end->holder);
    unlock(&channels_lock);
    return 0;
}

int chanmgr_close(uint32_t id) { return close_end(id, caller_domain(), false); }

void ends_drop(uint32_t index, uint32_t domain, bool restarting)
{
    for (uint32_t role = RING_SENDER; role <= RING_RECEIVER; role++) {
        struct end *end = handle_at(&chanmgr_plan.ends, index * 2 + role);
        if (READ_ONCE(end->holder) == domain)
            close_end(end->handle.id, domain, restarting);

        /* No later run opened it again. The lock keeps the channel's place from being reused. */
        lock(&channels_lock);
        if (!restarting && end->kept_for == domain) {
            end->kept_for = 0;
            tell_peer(end->handle.id, true);
        }
        unlock(&channels_lock);
    }
}
