/* The channel manager, as any component may call it. Calls that make or find an object give its id. */
#ifndef CHANMGR_H
#define CHANMGR_H

#include <patina.h>

#define CHANMGR_UNNAMED 0xFFFFu

struct chanmgr_ring {
    uint32_t address; /* 0 for the "copy" transport */
    uint32_t message_size, depth;
};

/* `name` is a channel's index in the script, and `role` an enum ring_role. */
int chanmgr_create(uint32_t name, uint32_t message_size, uint32_t depth);
int chanmgr_find(uint32_t name, uint32_t role);
int chanmgr_share(uint32_t channel, uint32_t component, uint32_t ends);
int chanmgr_destroy(uint32_t channel);
int chanmgr_open(uint32_t channel, uint32_t role, PATINA_OUT struct chanmgr_ring *ring);
int chanmgr_close(uint32_t endpoint);

/* The "copy" transport. Each call moves a part of the message; the queue advances with the last. */
int chanmgr_send(uint32_t endpoint, uint32_t length, uint32_t offset, const void *part, size_t part_bytes);
/* Gives the length of the whole message. */
int chanmgr_receive(uint32_t endpoint, uint32_t capacity, uint32_t offset, PATINA_OUT void *part,
                    size_t part_bytes);
int chanmgr_is_ready(uint32_t endpoint);

#endif
