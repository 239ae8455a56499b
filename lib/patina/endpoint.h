/* An open end of a channel. Its state is in the library's table and not in the user's handle, so a
 * stale copy of the handle cannot reach a ring that has been unmapped. */
#ifndef PATINA_ENDPOINT_H
#define PATINA_ENDPOINT_H

#include <ringbuf/ring.h>
#include <runtime/runtime.h>

#define NO_END UINT32_MAX
/* No blockpoint's epoch is odd. That of the entry's last end might be one that a ring is about to reach. */
#define NO_EPOCH 1u

struct endpoint {
    _Alignas(64) uint32_t id_as[2]; /* by role: the end's id, or NO_END */
    uint32_t id;                    /* 0 while the entry is free */
    uint32_t handler;               /* the event handler that it is in, or 0 */
    uint32_t epoch;                 /* of its blockpoint, as last seen */
    bool waiting;
    bool telling; /* from before a message or room is published until the peer has been told */
    /* With the "copy" transport chanmgr has the ring, and `ring.own` is null. */
    struct ring_end ring;
};

extern struct endpoint patina_runtime_endpoints[];

ALWAYS_INLINE struct endpoint *endpoint_find(const patina_endpoint_t *handle, enum ring_role role)
{
    uint32_t index = handle->private_ - 1;
    if (UNLIKELY(index >= patina_runtime_plan.endpoint_count))
        return NULL;
    struct endpoint *end = &patina_runtime_endpoints[index];
    __asm__("" : "+r"(end)); /* Else GCC keeps the table and the index, and adds them at many uses. */
    return LIKELY(end->id_as[role] == handle->source.id) ? end : NULL;
}

/* The peer makes a system call for us only while we wait, or are in a handler. */
ALWAYS_INLINE void endpoint_listen(struct endpoint *end)
{
    if (end->ring.own)
        WRITE_ONCE(end->ring.own->listening, end->handler | end->waiting);
    thread_fence();
}

#endif
