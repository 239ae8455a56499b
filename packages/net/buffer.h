/* A ring of bytes. Its size is a power of two, and its counts run freely. */
#ifndef NET_BUFFER_H
#define NET_BUFFER_H

#include <lwip/def.h>
#include <lwip/pbuf.h>
#include <string.h>

struct buffer {
    uint8_t *bytes;
    uint32_t size, added, taken;
};

static inline uint32_t buffer_used(const struct buffer *buffer) { return buffer->added - buffer->taken; }
static inline uint32_t buffer_room(const struct buffer *buffer) { return buffer->size - buffer_used(buffer); }

static inline void buffer_add(struct buffer *to, const void *bytes, size_t size)
{
    uint32_t at = to->added & (to->size - 1), first = LWIP_MIN(size, to->size - at);
    memcpy(&to->bytes[at], bytes, first);
    if (first < size)
        memcpy(to->bytes, (const uint8_t *)bytes + first, size - first);
    to->added += size;
}

static inline void buffer_add_packet(struct buffer *to, const struct pbuf *packet)
{
    for (; packet; packet = packet->next)
        buffer_add(to, packet->payload, packet->len);
}

static inline void buffer_peek(const struct buffer *from, size_t skipped, void *bytes, size_t size)
{
    uint32_t at = (from->taken + skipped) & (from->size - 1), first = LWIP_MIN(size, from->size - at);
    memcpy(bytes, &from->bytes[at], first);
    if (first < size)
        memcpy((uint8_t *)bytes + first, from->bytes, size - first);
}

#endif
