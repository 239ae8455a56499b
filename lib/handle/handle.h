/* Handles: the ids that clients hold, and the tables behind them.
 *
 * An id is a kind, a generation and an index. The generation gets all the bits that the
 * index leaves. Entries are used in rotation, so an id comes back as late as it can. Callers provide the
 * mutual exclusion. */
#ifndef HANDLE_H
#define HANDLE_H

#include <profile.h>
#include <base/compiler.h>
#include <stddef.h>
#include <stdint.h>

enum handle_kind {
    /* The scheduler has a blockpoint behind each of these. */
    KIND_LOCK = 1,
    KIND_SIGNAL,
    KIND_ENDPOINT,
    KIND_PROCESS,
    KIND_DEVICE,
    KIND_HANDLER,

    KIND_TIMER,
    KIND_THREAD,
    KIND_CHANNEL,
    KIND_REGION,
    KIND_COMPONENT,
};

#define HANDLE_KIND_SHIFT 27
#define HANDLE_KIND_COUNT 32
/* A test narrows it, to make ids come round. */
#ifndef HANDLE_SERIAL_MASK
#define HANDLE_SERIAL_MASK ((1u << HANDLE_KIND_SHIFT) - 1)
#endif

/* The first member of a table's entries. */
struct handle {
    uint32_t id;    /* outlasts the object, to give the next one its generation */
    uint32_t owner; /* a domain's number; 0 while the entry is free */
    struct handle *next_free;
};

struct handle_table {
    void *entries;
    uint32_t stride, mask;
    uint32_t kind : 8, count : 24; /* Four words in all, so that an array of tables is quick to index. */
};

/* One client's part of a table. */
struct handle_pool {
    uint32_t first, count;
    uint32_t touched;
    struct handle *last_freed; /* of a ring, so its `next_free` has been free for longest */
};

static inline uint32_t handle_kind(uint32_t id) { return id >> HANDLE_KIND_SHIFT; }
static inline uint32_t component_id(uint32_t domain) { return KIND_COMPONENT << HANDLE_KIND_SHIFT | domain; }
/* An id of any other kind gives a number too large for a domain. */
static inline uint32_t component_domain(uint32_t id) { return id ^ component_id(0); }

ALWAYS_INLINE void *handle_at(const struct handle_table *table, uint32_t id_or_index)
{
    return (char *)table->entries + index_in_table(id_or_index & table->mask, table->count) * table->stride;
}

/* Stale, forged and foreign ids fail alike, so a client learns nothing about its peers. */
ALWAYS_INLINE void *handle_find(const struct handle_table *table, uint32_t id, uint32_t owner)
{
    struct handle *handle = handle_at(table, id);
    return handle->id == id && handle->owner == owner ? handle : NULL;
}

/* The id that follows `previous`, which may be 0, at an index. */
static inline uint32_t handle_next_id(uint32_t previous, uint32_t kind, uint32_t mask, uint32_t index)
{
    return kind << HANDLE_KIND_SHIFT | (((previous | mask) + 1 + index) & HANDLE_SERIAL_MASK);
}

static inline void *handle_issue(const struct handle_table *table, uint32_t index, uint32_t owner)
{
    struct handle *handle = handle_at(table, index);
    handle->id = handle_next_id(handle->id, table->kind, table->mask, index);
    handle->owner = owner;
    return handle;
}

/* The entry that handle_take() would give next; null if the pool is spent. */
static inline void *handle_peek(const struct handle_table *table, const struct handle_pool *pool)
{
    if (pool->touched < pool->count)
        return handle_at(table, pool->first + pool->touched);
    return pool->last_freed ? pool->last_freed->next_free : NULL;
}

static inline void *handle_take(const struct handle_table *table, struct handle_pool *pool, uint32_t owner)
{
    if (pool->touched < pool->count)
        return handle_issue(table, pool->first + pool->touched++, owner);
    struct handle *last = pool->last_freed;
    if (!last)
        return NULL;
    struct handle *oldest = last->next_free;
    last->next_free = oldest->next_free;
    if (oldest == last)
        pool->last_freed = NULL;
    return handle_issue(table, oldest->id & table->mask, owner);
}

static inline void handle_give_back(struct handle_pool *pool, struct handle *handle)
{
    struct handle *last = pool->last_freed ? pool->last_freed : handle;
    handle->owner = 0;
    handle->next_free = last->next_free;
    last->next_free = pool->last_freed = handle;
}

#endif
