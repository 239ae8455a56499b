/* Making, opening and closing channels. transfer.c moves the messages. */
#include "endpoint.h"
#include <stubs/chanmgr.h>
#include <stubs/sched.h>

int patina_channel_create(patina_channel_t *channel, const char *name, size_t message_size, size_t depth)
{
    const struct runtime_name *found = NULL;
    int error = name ? name_find(name, KIND_CHANNEL, &found) : 0;
    if (error)
        return error;
    CALL_HOOK(reclaim_stacks);
    return store_id(&channel->id,
                    chanmgr_create(found ? found->index : CHANMGR_UNNAMED, message_size, depth));
}

int patina_channel_destroy(patina_channel_t channel) { return chanmgr_destroy(channel.id); }

int patina_channel_share(patina_channel_t channel, patina_component_t with, unsigned ends)
{
    return chanmgr_share(channel.id, with.id, ends);
}

static enum ring_role role_of(const struct endpoint *end)
{
    return end->id_as[RING_SENDER] != NO_END ? RING_SENDER : RING_RECEIVER;
}

/* The entry of an open end with this id. With 0, a free entry. */
static struct endpoint *endpoint_with(uint32_t id)
{
    for (uint32_t i = 0; i < patina_runtime_plan.endpoint_count; i++) {
        if (patina_runtime_endpoints[i].id == id)
            return &patina_runtime_endpoints[i];
    }
    return NULL;
}

static void endpoint_joined(uint32_t id, uint32_t handler)
{
    struct endpoint *end = endpoint_with(id);
    if (!end)
        return;
    end->handler = handler;
    endpoint_listen(end);
    if (end->ring.own ? ring_is_ready(&end->ring, role_of(end)) : chanmgr_is_ready(id) > 0)
        sched_fire(id);
}

static void endpoints_left(uint32_t id, uint32_t handler)
{
    for (uint32_t i = 0; i < patina_runtime_plan.endpoint_count; i++) {
        struct endpoint *end = &patina_runtime_endpoints[i];
        if (end->handler == handler && (id == 0 || end->id == id)) {
            end->handler = 0;
            endpoint_listen(end);
        }
    }
}

/* A thread may have been killed between moving a message and telling the peer. */
static void tell_listening_peers(void)
{
    for (uint32_t i = 0; i < patina_runtime_plan.endpoint_count; i++) {
        struct endpoint *end = &patina_runtime_endpoints[i];
        if (READ_ONCE(end->telling))
            sched_fire_peer(end->id);
    }
}

static int open_end(patina_endpoint_t *handle, patina_channel_t channel, enum ring_role role)
{
    struct chanmgr_ring ring;
    uint32_t id;
    CALL_HOOK(reclaim_stacks);
    int error = store_id(&id, chanmgr_open(channel.id, role, &ring));
    if (error)
        return error;

    if (ring.address) /* With a larger message, the product could wrap round. */
        check_shared(ring.address,
                     ring.message_size > INT32_MAX ? UINT64_MAX : ring_bytes(ring.message_size, ring.depth));
    hooks.endpoint_joined = endpoint_joined;
    hooks.endpoints_left = endpoints_left;
    hooks.thread_killed = tell_listening_peers;

    /* The table has room for as many ends as chanmgr lets this component open. */
    struct endpoint *end;
    do
        end = endpoint_with(0);
    while (!REPLACE(end->id, 0, id));
    end->ring = (struct ring_end){.message_size = ring.message_size};
    if (ring.address)
        ring_attach(&end->ring, (struct ring *)ring.address, role, ring.message_size, ring.depth);
    end->epoch = NO_EPOCH;
    end->id_as[!role] = NO_END;
    end->id_as[role] = id;
    *handle = (patina_endpoint_t){{id}, (uint32_t)(end - patina_runtime_endpoints) + 1};
    return 0;
}

static int retrieve_end(patina_endpoint_t *handle, const char *name, enum ring_role role)
{
    const struct runtime_name *found;
    patina_channel_t channel;
    int error = name_find(name, KIND_CHANNEL, &found);
    if (!error)
        error = store_id(&channel.id, chanmgr_find(found->index, role));
    return error ? error : gone_by_name(open_end(handle, channel, role));
}

int patina_channel_get_send(patina_endpoint_t *end, patina_channel_t channel)
{
    return open_end(end, channel, RING_SENDER);
}

int patina_channel_get_recv(patina_endpoint_t *end, patina_channel_t channel)
{
    return open_end(end, channel, RING_RECEIVER);
}

int patina_channel_retrieve_send(patina_endpoint_t *end, const char *name)
{
    return retrieve_end(end, name, RING_SENDER);
}

int patina_channel_retrieve_recv(patina_endpoint_t *end, const char *name)
{
    return retrieve_end(end, name, RING_RECEIVER);
}

int patina_channel_close(patina_endpoint_t *handle)
{
    struct endpoint *end = endpoint_find(handle, RING_SENDER);
    end = end ? end : endpoint_find(handle, RING_RECEIVER);
    if (!end || !end->id)
        return -EBADF;
    uint32_t id = end->id;
    end->id_as[RING_SENDER] = end->id_as[RING_RECEIVER] = NO_END;
    end->handler = 0;
    end->telling = end->waiting = false;
    thread_fence();
    WRITE_ONCE(end->id, 0);
    return chanmgr_close(id);
}
