/* The memory that a handler is given, for both of the interpreters. */
#ifndef WORLD_H
#define WORLD_H

#include "property.h"

enum region { NOWHERE, REGISTERS, STATE, OTHER, STACK };
enum { LARGEST_REGION = 8192, STACK_BYTES = 256 };

struct world {
    uint32_t size[STACK];
    uint8_t bytes[STACK][LARGEST_REGION];
    bool is_hostile;  /* Every load gives a new value, whatever was stored. */
    uint64_t devices; /* A digest of each access to a device, in order. */
};

struct run {
    const char *trap; /* NULL if it came to its end. */
    uint32_t result, steps;
};

/* Mostly numbers at which ranges begin and end. */
static inline uint64_t awkward(void)
{
    uint64_t near = below(5) - 2ull;

    switch (below(8)) {
    case 0:
        return any64();
    case 1:
        return any64() >> below(64);
    case 2:
        return (1ull << below(64)) + near;
    case 3:
        return (1ull << (8u << below(3)) >> below(2)) + near;
    case 4:
        return (uint64_t)((int64_t)any64() >> below(64));
    case 5:
        return near;
    default:
        return below(70);
    }
}

/* Returns what is wrong with the access, or makes it. */
static inline const char *world_access(struct world *world, enum region region, uint64_t offset,
                                       unsigned bytes, bool stores, uint64_t *value)
{
    if (offset >= world->size[region] || offset + bytes > world->size[region])
        return "out of bounds";
    if (offset % bytes)
        return "unaligned";
    uint64_t moved = 0, fresh = world->is_hostile ? awkward() : 0;
    for (unsigned i = 0; i < bytes; i++) {
        uint8_t *byte = &world->bytes[region][offset + i];
        if (stores || world->is_hostile)
            *byte = (uint8_t)((stores ? *value : fresh) >> 8 * i);
        moved |= (uint64_t)*byte << 8 * i;
    }
    *value = moved;
    if (region != STATE)
        world->devices =
            (world->devices * 1000003 + (offset << 8 | bytes << 4 | region << 1 | stores)) * 1000003 + moved;
    return NULL;
}

#endif
