/* A wait-free ring for one sender and one receiver who need not trust each other.
 *
 * The shared memory holds no pointer and no size. Each end keeps the shape and its own position to
 * itself, and checks the peer's position, and each message's length, every time it reads them. So
 * whatever the peer writes, the worst outcome is a wrong message or -EPROTO.
 *
 * Positions count modulo twice the depth, which tells a full ring from an empty one. */
#ifndef RING_H
#define RING_H

#include <errno.h>
#include <base/compiler.h>
#include <stdbool.h>
#include <stdint.h>

enum ring_role { RING_SENDER, RING_RECEIVER };

/* What one end tells the other. */
struct ring_side {
    uint32_t position;
    uint32_t listening; /* not 0 while it wants to be told of a message, or of room */
    uint32_t closed;    /* set by the channel manager */
    uint32_t unused;
};

struct ring_slot {
    uint32_t length;
    uint8_t bytes[];
};

/* All zeros is an empty ring. */
struct ring {
    struct ring_side sides[2];
    uint8_t slots[];
};

#define RING_HEADER_BYTES 32
_Static_assert(sizeof(struct ring) == RING_HEADER_BYTES, "the composer sizes rings by it");

/* Private to one end. */
struct ring_end {
    struct ring_side *own, *peer;
    uint32_t position;
    struct ring_slot *slot; /* at that position */
    uint8_t *slots;
    uint32_t depth, message_size, stride;
};

static inline uint64_t ring_stride(uint32_t message_size)
{
    return sizeof(struct ring_slot) + (((uint64_t)message_size + 3) & ~(uint64_t)3);
}

static inline uint64_t ring_bytes(uint32_t message_size, uint32_t depth)
{
    return sizeof(struct ring) + ring_stride(message_size) * depth;
}

/* Messages between two valid positions; more than the depth if they contradict each other. */
ALWAYS_INLINE uint32_t ring_distance(const struct ring_end *end, uint32_t from, uint32_t to)
{
    return to >= from ? to - from : to + 2 * end->depth - from;
}

/* The number of messages in the ring, or -EPROTO. */
ALWAYS_INLINE int ring_count(const struct ring_end *end, enum ring_role role)
{
    uint32_t peer = READ_ONCE(end->peer->position), own = end->position;
    thread_fence();
    if (peer == own)
        return 0;
    uint32_t count = role == RING_SENDER ? ring_distance(end, peer, own) : ring_distance(end, own, peer);
    return peer < 2 * end->depth && count <= end->depth ? (int)count : -EPROTO;
}

/* Works out from the end's own position all that depends on it. */
static inline void ring_follow_position(struct ring_end *end)
{
    size_t index = end->position >= end->depth ? end->position - end->depth : end->position;
    end->slot = (struct ring_slot *)(void *)(end->slots + index * end->stride);
    WRITE_ONCE(end->own->position, end->position);
}

/* Takes over from this end's last holder. If that one left nonsense, the ring starts out empty. */
static inline void ring_attach(struct ring_end *end, struct ring *ring, enum ring_role role,
                               uint32_t message_size, uint32_t depth)
{
    *end = (struct ring_end){.own = &ring->sides[role],
                             .peer = &ring->sides[!role],
                             .position = READ_ONCE(ring->sides[role].position),
                             .slots = ring->slots,
                             .depth = depth,
                             .message_size = message_size,
                             .stride = (uint32_t)ring_stride(message_size)};
    if (end->position >= 2 * depth || ring_count(end, role) < 0) {
        uint32_t peer = READ_ONCE(end->peer->position);
        end->position = peer < 2 * depth ? peer : 0;
    }
    ring_follow_position(end);
    WRITE_ONCE(end->own->listening, 0);
}

ALWAYS_INLINE struct ring_slot *ring_slot(const struct ring_end *end) { return end->slot; }

/* For an end that cannot go on: restores what a peer may have overwritten, for the peer's next run. */
ALWAYS_INLINE int ring_stall(const struct ring_end *end, int error)
{
    WRITE_ONCE(end->own->position, end->position);
    return error;
}

/* 0 if ring_slot() can take a message of this length. */
ALWAYS_INLINE int ring_reserve(const struct ring_end *end, size_t length)
{
    if (UNLIKELY(length > end->message_size))
        return -EMSGSIZE;
    if (UNLIKELY(READ_ONCE(end->peer->closed)))
        return -EPIPE;
    int count = ring_count(end, RING_SENDER);
    if (UNLIKELY((uint32_t)count >= end->depth))
        return ring_stall(end, count < 0 ? count : -EAGAIN);
    return 0;
}

/* The length of the message in ring_slot(). */
ALWAYS_INLINE int ring_peek(const struct ring_end *end, size_t capacity)
{
    /* Read first: a peer that sends and then closes must not seem to have closed an empty ring. */
    bool closed = READ_ONCE(end->peer->closed);
    thread_fence();
    int count = ring_count(end, RING_RECEIVER);
    if (count <= 0)
        return ring_stall(end, count < 0 ? count : closed ? -EPIPE : -EAGAIN);
    uint32_t length = READ_ONCE(ring_slot(end)->length);
    if (UNLIKELY(length > end->message_size))
        return -EPROTO;
    return length <= capacity ? (int)length : -EMSGSIZE;
}

/* Hands the slot to the peer. True if the peer listens and may have found the ring empty (or full)
 * until now. It looks after publishing, and the peer sets `listening` before its last look, so at
 * least one of the two sees the other. */
ALWAYS_INLINE bool ring_advance(struct ring_end *end, enum ring_role role)
{
    uint32_t before = end->position, after = before + 1, depth = end->depth;
    uint8_t *slot = (uint8_t *)end->slot + end->stride;
    if (UNLIKELY(after == depth || after == 2 * depth)) {
        slot = end->slots;
        after = after == depth ? depth : 0;
    }
    end->position = after;
    end->slot = (struct ring_slot *)(void *)slot;
    thread_fence();
    WRITE_ONCE(end->own->position, after);
    thread_fence();
    if (LIKELY(!READ_ONCE(end->peer->listening)))
        return false;
    uint32_t peer = READ_ONCE(end->peer->position);
    return role == RING_SENDER ? peer == before : ring_distance(end, before, peer) == depth;
}

/* Whether a send or a receive would do anything but give -EAGAIN. */
static inline bool ring_is_ready(const struct ring_end *end, enum ring_role role)
{
    return (role == RING_SENDER ? ring_reserve(end, 0) : ring_peek(end, 0)) != -EAGAIN;
}

#endif
