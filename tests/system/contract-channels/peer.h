/* The receiving end, worked from the other side. Each gives the result of the API's call. */
#include <stddef.h>
#include <stdint.h>

static inline uint8_t pattern(size_t length, size_t offset)
{
    return (uint8_t)(length + offset + offset / 251);
}

int peer_retrieve(const char *name);
int peer_get(uint32_t channel, unsigned end);
int peer_destroy(uint32_t channel);
int peer_share_back(uint32_t channel);
int peer_receive(size_t capacity);
int peer_close(void);
/* Overwrites the ring that its end has mapped. */
int peer_scribble(void);
