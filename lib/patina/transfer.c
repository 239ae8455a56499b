/* Sending and receiving. */
#include "endpoint.h"
#include <string.h>
#include <stubs/chanmgr.h>
#include <stubs/sched.h>

/* A message larger than a call crosses in parts. chanmgr moves on at the last. */
static OUT_OF_LINE int send_by_copy(const struct endpoint *end, const uint8_t *message, size_t length)
{
    for (size_t offset = 0;; offset += PATINA_CALL_SIZE) {
        size_t left = length - offset, part = left < PATINA_CALL_SIZE ? left : PATINA_CALL_SIZE;
        int error = chanmgr_send(end->id, length, offset, message + offset, part);
        if (error || part == left)
            return error;
    }
}

/* Through a buffer of its own, since the call overwrites all of one, whatever the message's length. */
static OUT_OF_LINE int receive_by_copy(const struct endpoint *end, uint8_t *buffer, size_t capacity)
{
    size_t size = end->ring.message_size < PATINA_CALL_SIZE ? end->ring.message_size : PATINA_CALL_SIZE;
    uint32_t part[PATINA_CALL_SIZE / sizeof(uint32_t)];
    for (size_t offset = 0;; offset += size) {
        int length = chanmgr_receive(end->id, capacity, offset, part, size);
        if (length < 0)
            return length;
        if ((size_t)length > capacity || (size_t)length < offset)
            return -EPROTO;
        size_t left = (size_t)length - offset;
        memcpy(buffer + offset, part, left < size ? left : size);
        if (left <= size)
            return length;
    }
}

ALWAYS_INLINE void advance(struct endpoint *end, enum ring_role role)
{
    WRITE_ONCE(end->telling, true);
    thread_fence();
    if (ring_advance(&end->ring, role))
        sched_fire_peer(end->id);
    WRITE_ONCE(end->telling, false);
}

/* The end's last user was killed inside advance(). */
static OUT_OF_LINE void finish_advance(struct endpoint *end)
{
    ring_follow_position(&end->ring);
    sched_fire_peer(end->id);
    WRITE_ONCE(end->telling, false);
}

ALWAYS_INLINE int try_send(struct endpoint *end, const void *message, size_t length)
{
    if (UNLIKELY(!end->ring.own))
        return send_by_copy(end, message, length);
    if (UNLIKELY(end->telling))
        finish_advance(end);
    int error = ring_reserve(&end->ring, length);
    if (UNLIKELY(error))
        return error;
    struct ring_slot *slot = ring_slot(&end->ring);
    slot->length = length;
    memcpy(slot->bytes, message, length);
    advance(end, RING_SENDER);
    return 0;
}

ALWAYS_INLINE int try_receive(struct endpoint *end, void *buffer, size_t capacity)
{
    if (UNLIKELY(!end->ring.own))
        return receive_by_copy(end, buffer, capacity);
    if (UNLIKELY(end->telling))
        finish_advance(end);
    int length = ring_peek(&end->ring, capacity);
    if (length < 0)
        return length;
    memcpy(buffer, ring_slot(&end->ring)->bytes, (size_t)length);
    advance(end, RING_RECEIVER);
    return length;
}

int patina_channel_send(patina_endpoint_t *handle, const void *message, size_t length)
{
    struct endpoint *end = endpoint_find(handle, RING_SENDER);
    return end ? try_send(end, message, length) : -EBADF;
}

int patina_channel_recv(patina_endpoint_t *handle, void *buffer, size_t capacity)
{
    struct endpoint *end = endpoint_find(handle, RING_RECEIVER);
    return end ? try_receive(end, buffer, capacity) : -EBADF;
}

ALWAYS_INLINE int transfer_until(const patina_endpoint_t *handle, enum ring_role role, void *bytes,
                                 size_t size, patina_time_t deadline)
{
    struct endpoint *end = endpoint_find(handle, role);
    if (!end)
        return -EBADF;
    /* It listens, and has its epoch, before each attempt. So if the peer acts after a failed one, the
     * peer rings, and the scheduler does not block. */
    uint32_t id = end->id;
    int result;
    end->waiting = true;
    endpoint_listen(end);
    while ((result = role == RING_SENDER ? try_send(end, bytes, size) : try_receive(end, bytes, size)) ==
           -EAGAIN) {
        uint32_t news;
        result = sched_block(id, end->epoch, 0, 0, deadline, &news);
        if (UNLIKELY(READ_ONCE(end->id) != id))
            return -EIDRM; /* Another thread has closed it, and the ring is gone. */
        if (UNLIKELY(result < 0))
            break;
        end->epoch = news & ~SCHED_MORE_WAITERS;
    }
    if (LIKELY(READ_ONCE(end->id) == id)) {
        end->waiting = false;
        endpoint_listen(end);
    }
    return result;
}

int patina_channel_send_until(patina_endpoint_t *handle, const void *message, size_t length,
                              patina_time_t deadline)
{
    return transfer_until(handle, RING_SENDER, (void *)message, length, deadline);
}

int patina_channel_recv_until(patina_endpoint_t *handle, void *buffer, size_t capacity,
                              patina_time_t deadline)
{
    return transfer_until(handle, RING_RECEIVER, buffer, capacity, deadline);
}
