/* A page that outlasts the hostile component's runs. It is the test's own, so nobody scribbles on it. */
#ifndef NOTES_H
#define NOTES_H

#include "guest.h"

#define SLOTS 160

struct notes {
    uint32_t calls, scribbles, runs, spare_us;
    uint32_t victim_ids[8];
    struct slot_record {
        uint32_t made, returned, refused, succeeded;
    } slots[SLOTS];
};

static inline volatile struct notes *notes_map(void)
{
    void *address;
    OK(patina_mem_shared_map_named("notes", &address, &(size_t){0}));
    return address;
}

#endif
